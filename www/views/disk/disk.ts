// Memory, the snapshot and the log side by side, with what each way of stopping would lose.

import { css, html, nothing, type TemplateResult } from 'lit';
import { customElement } from 'lit/decorators.js';
import type { DiskView, DiskWrite, LogLine, LogView, Loss, Restart, Stop } from '../../engine/load';
import { command, iconButton } from '../parts/marks';
import { shapes } from '../parts/theme';
import { download } from '../saving/download';
import { Panel, panelStyles } from '../stage/panel';

/** Each list shows so many of its latest lines. */
const SHOWN = 6;

function placeOf({ isSynced, isInLog, isInSnapshot, isBeingSaved }: DiskWrite) {
  if (isInLog) return isSynced ? 'synced' : 'written';
  return isInSnapshot ? 'snapshot' : isBeingSaved ? 'saving' : 'memory';
}

@customElement('resplay-disk')
export class Disk extends Panel {
  override render(): TemplateResult {
    const disk = this.frame.query({ type: 'disk' });
    const isDown = this.frame.network?.servers.some(({ port, isDown }) => isDown && port === this.frame.port);
    return html`<div class="disk">
      <div class="stops" ?hidden=${isDown}>
        ${this.#renderStop('shutdown', disk.afterShutdown)} ${this.#renderStop('kill', disk.afterKill)}
        ${this.#renderStop('powerCut', disk.afterPowerCut)}
      </div>
      <div class="places">${this.#renderMemory(disk)} ${this.#renderSnapshot(disk)} ${this.#renderLog(disk)}</div>
      ${disk.lastRestart && this.#renderRestart(disk.lastRestart)}
    </div>`;
  }

  #renderStop(how: Stop, { changes }: Loss): TemplateResult {
    const [name, about] = this.text.servers.actions[how];
    const stop = () => this.raise({ type: 'stop', how, server: this.frame.network && this.frame.port });
    return html`<button class=${changes ? 'bad' : 'good'} title=${about} @click=${stop}>
      <b>${name}</b> <span>${this.text.disk.loses(changes)}</span>
    </button>`;
  }

  /** It comes first while it is the news, and then makes way for what has happened since. */
  #renderRestart({ how, keysBefore, keysAfter, loss: { source, changes, reason, writes } }: Restart): TemplateResult {
    const words = this.text.disk;
    const isNews = this.frame.recap.headline?.type === 'restarted';
    return html`<div class="restart verdict ${changes ? 'bad' : 'good'} ${isNews ? 'news' : ''}">
      <b>${words.stopped[how]} ${words.lost(changes)}</b> ${changes ? words.reasons[reason] : nothing}
      ${this.#renderWrites(writes)}
      <p class="note">${words.loaded[source]} ${words.keysThen(keysBefore, keysAfter)} ${words.alsoGone}</p>
    </div>`;
  }

  #renderMemory({ keys, writes }: DiskView): TemplateResult {
    const words = this.text.disk;
    const mark = (write: DiskWrite) => {
      const place = placeOf(write);
      const isSafe = place === 'synced' || place === 'snapshot';
      const label = place === 'synced' && write.isInSnapshot ? words.places.both : words.places[place];
      return html`<span class="chip ${isSafe ? 'good' : 'bad'}">${label}</span>`;
    };
    return html`<div class="memory">
      <h3>${words.memory} <span class="note">${words.keys(keys)}</span></h3>
      ${this.#renderWrites(writes, mark)}
    </div>`;
  }

  #renderSnapshot({ snapshot, unsavedChanges, saving, savePoints }: DiskView): TemplateResult {
    const words = this.text.disk;
    return html`<div class="snapshot">
      <h3>
        ${words.snapshot} ${snapshot && html`<span class="note">${words.keys(snapshot.keys)}</span>`}
        ${snapshot && this.#renderDownload('dump.rdb', 'snapshotFile')}
      </h3>
      <p>${snapshot ? words.lacks(unsavedChanges) : words.noSnapshot}</p>
      ${saving && html`<p class="verdict">${words.saving}</p>`} ${saving && this.#renderPass()}
      <ul class="note">
        <li>${savePoints.length ? words.savePoints : words.noSavePoints}</li>
        ${savePoints.map(
          ({ seconds, changes }) => html`<li>${words.savePoint(this.text.keys.duration(seconds * 1000), changes)}</li>`,
        )}
      </ul>
    </div>`;
  }

  #renderLog({ log, rewriting, startsFromLog }: DiskView): TemplateResult {
    const words = this.text.disk;
    return html`<div class="log">
      <h3>
        ${words.log}
        ${log && html`<span class="note">${words.bytes(log.baseBytes + log.incrementBytes)}${log.isOn ? ` · ${log.policy}` : ''}</span>`}
        ${log && this.#renderDownload('appendonly.aof', 'logFile')}
      </h3>
      ${log?.isOn ? nothing : html`<p>${words.noLog}</p>`}
      ${log?.isOn && !startsFromLog ? html`<p class="verdict bad">${words.notInFile}</p>` : nothing}
      ${log && this.#renderLines(log)} ${rewriting && html`<p class="verdict">${words.rewriting}</p>`}
      ${log?.unsyncedBytes || rewriting ? this.#renderPass() : nothing}
      ${log?.isOn && log.policy === 'everysec' ? this.#renderPause() : nothing}
    </div>`;
  }

  #renderLines({ baseKeys, lastRewrite, lines, hasEarlierLines, unsyncedBytes }: LogView): TemplateResult {
    const words = this.text.disk;
    const shown = lines.slice(-SHOWN);
    return html`<p class="verdict base">
        ${words.base(baseKeys)}
        ${lastRewrite && html`<span class="note">${words.rewritten(lastRewrite.bytesBefore, lastRewrite.bytesAfter)}</span>`}
      </p>
      ${hasEarlierLines || lines.length > SHOWN ? html`<p class="note">…</p>` : nothing}
      ${this.#renderWrites(shown.filter(({ isSynced }) => isSynced))}
      ${
        unsyncedBytes
          ? html`<div class="unsynced bad">
              <b>${words.unsynced}</b>${this.#renderWrites(shown.filter(({ isSynced }) => !isSynced))}
            </div>`
          : nothing
      }`;
  }

  get #isClockStill(): boolean {
    const { isPaused, isHeld } = this.frame.time;
    return Boolean(isPaused || isHeld);
  }

  /** The time before a sync is too short to catch while the clock runs. */
  #renderPause(): unknown {
    const pause = () => this.raise({ type: 'pause' });
    return this.#isClockStill ? nothing : html`<button @click=${pause}>${this.text.disk.hold}</button>`;
  }

  #renderPass(): unknown {
    const pass = () => this.raise({ type: 'jump', millis: 1000 });
    return this.#isClockStill ? html`<button @click=${pass}>${this.text.disk.pass}</button>` : nothing;
  }

  #renderWrites<Line extends LogLine>(lines: Line[], mark?: (line: Line) => unknown): TemplateResult {
    return html`<ol ?hidden=${lines.length === 0}>
      ${lines.length > SHOWN ? html`<li class="note">…</li>` : nothing}
      ${lines
        .slice(-SHOWN)
        .map(
          (line) =>
            html`<li>
              <span>${line.by == null ? nothing : this.nameOf(line.by)} ${command(line.command)}</span> ${mark?.(line)}
            </li>`,
        )}
    </ol>`;
  }

  #renderDownload(name: string, type: 'snapshotFile' | 'logFile'): TemplateResult {
    return iconButton('download', this.text.disk.download(name), () => download(name, this.frame.query({ type })));
  }

  static override styles = [
    shapes,
    panelStyles,
    css`
      .disk,
      .places > div {
        display: grid;
        align-content: start;
        gap: var(--s2);
        min-width: 0;
      }
      .disk {
        padding: var(--s3);
        font-size: 14px;
      }
      .stops,
      .places {
        display: grid;
        grid-template-columns: repeat(3, minmax(0, 1fr));
        gap: var(--s2);
      }
      .stops span {
        display: inline-block;
        color: var(--tone);
      }
      .places > div {
        --tone: initial;
        padding: var(--s1) var(--s3) var(--s3);
        border: 1px solid var(--line);
        border-radius: 10px;
      }
      h3 {
        display: flex;
        align-items: center;
        gap: var(--s2);
        min-height: 28px;
        font-size: 15px;
        white-space: nowrap;
      }
      h3 .note {
        font-weight: 400;
        white-space: normal;
      }
      h3 button {
        margin-left: auto;
      }
      ol li {
        display: flex;
        align-items: baseline;
        justify-content: space-between;
        gap: var(--s2);
        padding-block: 2px;
        font-size: 13px;
      }
      .chip {
        flex: none;
      }
      .base .note {
        display: block;
      }
      .unsynced {
        padding-top: var(--s1);
        border-top: 2px dashed var(--tone);
      }
      .unsynced > b {
        color: var(--tone);
        font-size: 13px;
      }
      .stops,
      .news {
        order: -1;
      }
      .restart ol {
        display: flex;
        flex-wrap: wrap;
        column-gap: var(--s4);
      }
      .restart li code {
        text-decoration: line-through var(--tone);
      }
      @container (width >= 620px) {
        .places {
          grid-template-columns: minmax(0, 4fr) minmax(0, 3fr) minmax(0, 4fr);
        }
      }
      @container (width < 620px) {
        .places {
          grid-template-columns: minmax(0, 1fr);
        }
        .stops button {
          padding-inline: var(--s1);
          font-size: 12px;
        }
        .stops span {
          display: block;
        }
      }
    `,
  ];
}
