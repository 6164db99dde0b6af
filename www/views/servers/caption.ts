// The sentence under the picture when the news is about more than one server.

import type { Frame } from '../../session/frame';
import type { ServerNews, ServerStep } from '../../session/recap/servers';
import type { ServerWords } from '../../text/servers/english';
import type { Part } from '../../text/wording';
import { nameOf } from '../parts/marks';
import { wordStep } from './steps';

export function serversCaption(words: ServerWords, news: ServerNews, frame: Frame): Part {
  const say = words.captions;
  if ('step' in news) return say.after(wordStep(words, news.step), sequelOf(say, news.step, frame));
  if ('moved' in news) return say.moved(nameOf(frame.clientLabels.at(news.moved)), news.port);
  const { port, change } = news;
  switch (change.type) {
    case 'follows':
      return say.follows(port, change.port);
    case 'fullSync':
      return say.fullSync(port, change.keysBefore, change.keysAfter);
    case 'waitEnded':
      return say.waitEnded(nameOf(frame.clientLabels.of(change.client)), change.acknowledged, change.wanted);
    default:
      return say[change.type](port);
  }
}

function sequelOf({ sequels }: ServerWords['captions'], step: ServerStep, { network }: Frame): string {
  switch (step.type) {
    case 'addServer':
      if (step.replicaOf != null) return sequels.addReplica;
      return step.settings.length > 0 ? '' : sequels.add;
    case 'stop':
      return network?.servers.some(({ replication }) => replication.primary?.port === step.port) ? sequels.stop : '';
    case 'slow':
    case 'cut':
    case 'promote':
      return sequels[step.type];
    default:
      return '';
  }
}
