// `resplay race`: finds the schedules in which copies of the user's own program go wrong.
//
// The engine searches, as it does for programs in Lua, and asks what a client does after some replies. From the top
// down, explore.ts steers it, clients.ts answers it, program.ts remembers, and run.ts holds a process behind a gate.

import { instantiate, type RaceFault } from '../../engine/load';
import { isRefusal } from '../../engine/refusal';
import { killChildrenAtExit } from './child';
import { Clients } from './clients';
import { Exploration } from './explore';
import { checkWritable, fileFault, readSetup, readText, writeText } from './files';
import { lanes } from './lanes';
import { type Options, readOptions } from './options';
import type { Played } from './play';
import { Progress } from './progress';
import { STATUS, Stop } from './stop';
import { transcriptOf } from './transcript';
import { whatIsProved, whyBad } from './verdict';

/** Resolves to the exit status. */
export async function race(args: string[]): Promise<number> {
  try {
    const options = readOptions(args);
    return options ? await search(options) : 0;
  } catch (error) {
    // Left to Node, a bug would give the status of a bad schedule.
    if (error instanceof Stop) console.error(`resplay: ${error.message}`);
    else console.error('resplay: the search crashed, which is a bug in Resplay:', error);
    const status = error instanceof Stop ? error.status : STATUS.noProof;
    if (status === STATUS.noProof) console.log('The search was cut short, so this is no proof.');
    return status;
  }
}

async function search(options: Options): Promise<number> {
  const { names, command, out, timeoutSeconds, triesAll } = options;
  if (process.platform === 'win32') throw new Stop(STATUS.unfit, 'race needs process groups: on Windows, use WSL');
  const [engine, start] = [await instantiate(), Date.now()];
  const setup = options.setup ? readSetup(engine, options.setup) : '';
  const condition = options.condition && readText(options.condition);
  if (out) checkWritable(out, [options.setup, options.condition, ...command]);
  const raceOf = (clients: string[], condition = 'return true') =>
    new engine.ProcessRace({ setup, programs: [{ clients, source: '' }], claim: '', condition, isEval: false }, start);
  const race = raceOf(names, condition);

  const onBad = (played: Played) => {
    const [why, printed] = whyBad(options, played);
    progress.clear();
    console.log(`A bad schedule:\n\n${lanes(engine, names, played.turns)}\n\n${why}${printed}`);
    if (!out) return;
    writeText(out, transcriptOf({ engine, race, names, start, condition }, played, why));
    console.log(`The schedule is in ${out}.`);
  };
  const clients = new Clients({ engine, command, timeoutSeconds, runs: 0 }, names);
  const exploration = new Exploration(clients, { race, raceOf: (name) => raceOf([name]), triesAll, onBad });
  const progress = new Progress(() => exploration.progress);
  killChildrenAtExit();
  try {
    // A mistake in the files shows before any program has run.
    new engine.ProcessSchedule(race).free();
    console.error(`Trying the schedules of ${names.join(', ')}…`);
    await exploration.run();
  } catch (error) {
    const stop = isRefusal(error) && 'fault' in error ? stopFor(options, error.fault as RaceFault) : error;
    // What was found stays true, though the count cannot be finished.
    if (!(stop instanceof Stop && stop.status === STATUS.noProof && exploration.bad)) throw stop;
    progress.clear();
    console.log(`The count was cut short: ${stop.message}`);
    return STATUS.bad;
  } finally {
    progress.stop();
    clients.killRuns();
  }
  return conclude(options, exploration, clients);
}

function conclude(options: Options, { search, bad, doubt }: Exploration, clients: Clients): number {
  const tally = search!.tallyText();
  const [ofCondition = '', ...others] = tally.split('\n');
  if (bad) {
    const count = options.condition || !search!.tally().isComplete ? tally : others.join('\n');
    if (options.triesAll) console.log(doubt ? `The count was cut short: ${doubt}` : count);
    return STATUS.bad;
  }
  if (doubt || !search!.isProof())
    throw new Stop(STATUS.noProof, `no bad schedule was found, but ${doubt ?? `it was ${tally}`}`);
  if (search!.hasDrawn()) {
    const cause = 'Redis made a random choice, as for SPOP, SRANDMEMBER or math.random, and only one outcome was tried';
    throw new Stop(STATUS.noProof, `no bad schedule was found, but ${cause}.`);
  }
  console.log(options.condition ? tally : ofCondition.replace(/break(s?) the condition/, 'hang$1 or fail$1'));
  console.log(whatIsProved(options, clients));
  if (options.out) console.log(`Nothing was written to ${options.out}.`);
  return STATUS.proof;
}

function stopFor({ setup, condition }: Options, { part, line, message }: RaceFault): Stop {
  if (part.type === 'program') return new Stop(STATUS.noProof, `a command of ${part.client} was stopped: ${message}`);
  const path = { setup, condition, whole: '--setup and --condition' }[part.type];
  return fileFault(path ?? part.type, line, message);
}
