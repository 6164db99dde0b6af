// `resplay race` on programs that use what real ones do, and on programs that it must not pass.

import assert from 'node:assert/strict';
import { once } from 'node:events';
import { existsSync, readFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { describe, test } from 'node:test';
import { checkIn, folderOf } from '../api/checking.js';
import { until } from '../api/sockets.js';
import { PATIENT, raceIn } from './racing.js';

const REDIS_PY = `import os, redis, time, uuid
r = redis.Redis.from_url(os.environ["REDIS_URL"], decode_responses=True)
name = os.environ["RESPLAY_CLIENT"]
`;

/** Starts in a tenth of the time that redis-py takes. Each `Link` is a connection, and `call` uses the first. */
const SMALL_CLIENT = `import os, sys, time, _socket
name = os.environ["RESPLAY_CLIENT"]
class Link:
    def __init__(self, port=int(os.environ["REDIS_PORT"])):
        self.socket = _socket.socket()
        self.socket.connect((os.environ["REDIS_HOST"], port))
        self.file = open(self.socket.fileno(), "rb", closefd=False)
    def send(self, *words):
        words = [word if type(word) is bytes else str(word).encode() for word in words]
        self.socket.sendall(b"*%d\\r\\n" % len(words) + b"".join(b"$%d\\r\\n%s\\r\\n" % (len(w), w) for w in words))
    def read(self):
        line = self.file.readline()
        kind, text = line[:1], line[1:-2].decode()
        if kind == b"-": raise Exception(text)
        if kind == b":": return int(text)
        if text == "-1": return None
        if kind == b"$": return self.file.read(int(text) + 2)[:-2].decode("latin1")
        return [self.read() for _ in range(int(text))] if kind == b"*" else text
    def __call__(self, *words):
        self.send(*words)
        return self.read()
links = []
def call(*words):
    if not links: links.append(Link())
    return links[0](*words)
`;

const COUNTER = { 'setup.redis': 'redis> SET n 0\n', 'right.lua': "return redis.call('GET', 'n') == '2'" };
const LOST_UPDATE = 'call("SET", "n", int(call("GET", "n")) + 1)';

/** `files` may have a `setup.redis` and a `right.lua`, which are then passed. */
function race(t, program, { files = COUNTER, options = [], client = SMALL_CLIENT } = {}) {
  const { folder } = folderOf(t, { ...files, 'main.py': client + program });
  const running = raceIn(
    folder,
    ...('setup.redis' in files ? ['--setup', 'setup.redis'] : []),
    ...('right.lua' in files ? ['--condition', 'right.lua'] : []),
    ...(options.includes('--timeout') ? options : [...options, ...PATIENT]),
    ...['--', 'python3', ...(client === REDIS_PY ? [] : ['-S']), 'main.py'],
  );
  return Object.assign(running, { folder });
}

async function gives(running, expected, ...patterns) {
  const { status, text } = await running;
  for (const pattern of patterns) assert.match(text, pattern);
  assert.equal(status, expected, text);
  if (status !== 0) assert.doesNotMatch(text, /This is a proof/);
  if (status === 3) assert.doesNotMatch(text, /\d+ of \d+/);
}

/** What the explorer of Lua programs says of the same race. */
async function countInLua(t, program, { 'setup.redis': setup = '', 'right.lua': condition } = COUNTER) {
  const text = `@race\n${setup}@client ann bob\n${program}\n@condition\n${condition}\n@end\n`;
  const printed = (await folderOf(t, { 'race.redis': text }).check()).text;
  return new RegExp(`^${/\d+ of \d+ schedules break the condition/.exec(printed)[0]}$`, 'm');
}

/** A killed process stays a zombie until somebody reaps it, which in a container may be never. */
function isRunning(pid) {
  try {
    process.kill(pid, 0);
    return !existsSync('/proc') || !/\) Z /.test(readFileSync(`/proc/${pid}/stat`, 'utf8'));
  } catch {
    return false;
  }
}

const SIDE_BY_SIDE = { concurrency: 2 };
const ALL = { options: ['--all'] };

describe('a bad schedule', SIDE_BY_SIDE, () => {
  test('is shown as lanes, and written as a transcript that holds', async (t) => {
    const running = race(t, LOST_UPDATE, { options: ['--out', 'bad.redis'] });
    await gives(running, 1, /^ +ann +bob\n.*\n {2}1 {2}GET n → "0"\n {2}2 {8,}GET n → "0"\n/m, /right\.lua does not/);
    const transcript = readFileSync(join(running.folder, 'bad.redis'), 'utf8');
    assert.match(transcript, /^ann> GET n\n"0"\nbob> GET n\n"0"\n[^]*^condition> EVAL .*\n\(nil\)$/m);
    await gives(checkIn(running.folder, 'bad.redis'), 0, /no difference/);
  });

  test("is one in which a program's own assertion fails", (t) => {
    const program = `seen = int(call("GET", "n"))\nassert call("INCR", "n") == seen + 1, "somebody came between"`;
    const running = race(t, program, { ...ALL, files: { 'setup.redis': 'SET n 0' } });
    return gives(running, 1, /exited with status 1/, /somebody came between/, /^4 of 6 end with an error$/m);
  });

  test('is found also where taking turns does no harm', (t) => {
    const program = `if name == "ann": call("SET", "n", 2)
else: call("GET", "n") == "0" and call("GET", "n") == "2" and call("DEL", "n")`;
    return gives(race(t, program), 1, /1 {8,}GET n → "0"\n +2 +SET n 2/);
  });

  test('is found in a program that sends the time', (t) =>
    gives(race(t, `call("ZADD", "log", time.time(), name); ${LOST_UPDATE}`), 1, /breaks the condition/));

  test('is one that hangs', (t) => {
    const program = `first, second = "ab" if name == "ann" else "ba"
call("BLPOP", first, 0); call("BLPOP", second, 0); call("RPUSH", first, 1); call("RPUSH", second, 1)`;
    const running = race(t, program, { files: { 'setup.redis': 'RPUSH a 1\nRPUSH b 1' } });
    return gives(running, 1, /BLPOP b 0 \(blocks\)/, /nobody is left to wake ann and bob/);
  });

  test('is one in which a role comes before the work that it needs', (t) => {
    const program = `call("SET", "k", 1) if name == "ann" else sys.exit(call("GET", "k") is None)`;
    return gives(race(t, program, { files: {} }), 1, /bob exited with status 1/);
  });

  test('is one in which a pause outlasts a lock', async (t) => {
    const program = `if call("SET", "lock", name, "NX", "PX", 100):
    time.sleep(0.15)
    owner = call("GETDEL", "lock")
    assert owner in (name, None)`;
    const running = race(t, program, { files: {}, options: ['--out', 'bad.redis'] });
    await gives(running, 1, /\(pauses for \d+ ms\)/);
    assert.match(readFileSync(join(running.folder, 'bad.redis'), 'utf8'), /^@jump \d+ms\n[^]*GETDEL lock\n"bob"/m);
  });
});

describe('steps are those of a program in Lua', SIDE_BY_SIDE, () => {
  test('with pings, a new connection for each command, another database and a pause', (t) => {
    const program = `def fresh(*words):
    link = Link(); link("CLIENT", "SETNAME", name); link("SELECT", 3); link("PING")
    return link(*words)
n = int(fresh("GET", "n") or 0); time.sleep(0.1); fresh("SET", "n", n + 1)`;
    const files = { 'right.lua': "redis.call('SELECT', 3) return redis.call('GET', 'n') == '2'" };
    return gives(race(t, program, { ...ALL, files }), 1, /^4 of 6 schedules/m);
  });

  test('with a pipeline, which is not atomic', async (t) => {
    const program = `r.pipeline(transaction=False).set("n", 1).incr("n").execute()`;
    const count = await countInLua(t, "redis.call('SET', 'n', 1) redis.call('INCR', 'n')");
    await gives(race(t, program, { ...ALL, client: REDIS_PY }), 1, count);
  });

  test('with WATCH on one connection of a pool, and a read on another', async (t) => {
    const program = `watcher = Link()
while True:
    watcher("WATCH", "n"); n = int(call("GET", "n"))
    watcher("MULTI"); watcher("SET", "n", n + 1)
    if watcher("EXEC"): break`;
    const inLua = `repeat redis.call('WATCH', 'n') local n = redis.call('GET', 'n')
redis.call('MULTI') redis.call('SET', 'n', n + 1) until redis.call('EXEC')`;
    await gives(race(t, program), 0, await countInLua(t, inLua));
  });

  test('with WATCH on the wrong connection, which guards nothing', (t) => {
    const program = `Link()("WATCH", "n"); n = int(call("GET", "n")); call("MULTI"); call("SET", "n", n + 1); call("EXEC")`;
    return gives(race(t, program), 1, /breaks the condition/);
  });

  test('with a blocking command and its timeout', async (t) => {
    const program = `call("RPUSH", "q", 1) if name == "ann" else call("BLPOP", "q", 30) and call("SET", "n", 2)`;
    const inLua = `if ARGV[1] == 'ann' then redis.call('RPUSH', 'q', 1)
elseif redis.call('BLPOP', 'q', 30) then redis.call('SET', 'n', 2) end`;
    await gives(race(t, program, ALL), 1, /\(times out\)/, await countInLua(t, inLua));
  });

  test('with a loop that has so many tries', async (t) => {
    const program = `for _ in range(4):
    if call("SET", "lock", 1, "NX"):
        call("INCR", "n"); call("DEL", "lock"); break`;
    const inLua = `for _ = 1, 4 do if redis.call('SET', 'lock', 1, 'NX') then
redis.call('INCR', 'n') redis.call('DEL', 'lock') break end end`;
    await gives(race(t, program, ALL), 1, await countInLua(t, inLua));
  });

  test('with an EVALSHA that has no fallback', async (t) => {
    const program = `import hashlib\ncall("EVALSHA", hashlib.sha1(b"return redis.call('INCR', 'n')").hexdigest(), 0)`;
    const files = { ...COUNTER, 'setup.redis': `SCRIPT LOAD "return redis.call('INCR', 'n')"` };
    await gives(race(t, program, { files }), 0, /^0 of 2 schedules/m);
    await gives(race(t, program), 2, /fails even alone[^]*NOSCRIPT/);
  });

  test('with commands whose replies are never read', (t) =>
    gives(race(t, 'link = Link(); link.send("INCR", "n"); link.send("GET", "n")'), 0, /^0 of 6 schedules/m));
});

describe('random tokens', SIDE_BY_SIDE, () => {
  const files = { ...COUNTER, 'right.lua': "return redis.call('GET', 'n') == redis.call('GET', 'done')" };

  test("redis-py's lock is proved", (t) => {
    const program = `lock = r.lock("lock", timeout=600)
if lock.acquire(blocking=False):
    r.set("n", int(r.get("n")) + 1); lock.release(); r.incr("done")`;
    return gives(race(t, program, { files, client: REDIS_PY }), 0, /random tokens are only stored and compared/);
  });

  const TOKENS = {
    'a process id': 'f"host:{os.getpid()}"',
    'bytes of any value': 'os.urandom(16)',
    'one in JSON': `'{"by": "%s", "id": "%s"}' % (name, os.urandom(12).hex())`,
  };
  for (const [kind, token] of Object.entries(TOKENS)) {
    test(`a program recognizes its own: ${kind}`, (t) => {
      const program = `token = ${token}
if call("SET", "lock", token, "NX"):
    ${LOST_UPDATE}
    assert call("GET", "lock") == (token.decode("latin1") if type(token) is bytes else token)
    call("DEL", "lock"); call("INCR", "done")`;
      return gives(race(t, program, { files }), 0);
    });
  }
});

describe('no pass is given to a program that', SIDE_BY_SIDE, () => {
  const NTH_RUN = 'open(name, "a").write("x"); run = os.path.getsize(name)\n';

  test('does not repeat itself', async (t) => {
    for (const command of ['"INCR" if run < 2 else "DECR", "k"', '"INCRBY", "k", run', '"INCR", f"sku1000{run}"']) {
      await gives(race(t, `${NTH_RUN}call(${command})`, { files: {} }), 3, /does not repeat itself[^]*one run sent/);
    }
  });

  test('keeps the time in its lock', (t) =>
    gives(race(t, 'call("SETNX", "lock", time.time() + 10)', { files: {} }), 3, /a number in SETNX lock/));

  test('sends the time', (t) =>
    gives(race(t, 'call("ZADD", "seen", time.time_ns(), name)', { files: {} }), 3, /a number in ZADD seen/));

  test('polls without end, though a bad schedule is still found', async (t) => {
    const lock = 'while not call("SET", "lock", 1, "NX"): time.sleep(0.001)\n';
    await gives(race(t, `${lock}${LOST_UPDATE}; call("DEL", "lock")`), 3, /polls with SET lock 1 NX/);
    await gives(race(t, `${lock}n = int(call("GET", "n")); call("DEL", "lock"); call("SET", "n", n + 1)`), 1);
  });

  test('sends on two connections at once', (t) => {
    const program = `a, b = Link(), Link(); a.send("INCR", "a"); b.send("INCR", "b"); a.read(); b.read()`;
    return gives(race(t, program, { files: {} }), 3, /two connections at once/);
  });

  test('never ends', async (t) => {
    await gives(race(t, 'while True: call("INCR", "n")'), 3, /ann never ends/);
    const silent = race(t, 'call("GET", "n"); time.sleep(600)', { options: ['--timeout', '3'] });
    await gives(silent, 2, /ann never (ends|connected)[^]*--timeout/);
  });

  test('fails alone', (t) =>
    gives(
      race(t, 'call("GET", "n"); sys.exit("no luck")'),
      2,
      /ann fails even alone: it exited with status 1\.\n +no luck/,
    ));

  test('only pings', (t) => gives(race(t, 'call("PING")'), 2, /ann connected, but sent no command/));

  test('subscribes', (t) => gives(race(t, 'call("SUBSCRIBE", "news")'), 2, /SUBSCRIBE, which does not work/));

  test('has a hard-wired address, and it is run only once', async (t) => {
    let connections = 0;
    const server = createServer((socket) => {
      connections++;
      socket.once('data', () => socket.end(':1\r\n'));
    }).listen(0, '127.0.0.1');
    t.after(() => server.close());
    await once(server, 'listening');
    await gives(race(t, `Link(${server.address().port})("INCR", "n")`), 2, /never connected.*hard-wired.*REDIS_URL/);
    assert.equal(connections, 1);
  });
});

describe('no process is left behind', SIDE_BY_SIDE, () => {
  const WITH_A_CHILD = `import subprocess
child = subprocess.Popen(["sleep", "600"])
with open("pids", "a") as pids: pids.write(f"{os.getpid()} {child.pid}\\n")
`;
  const pidsIn = (folder) => readFileSync(join(folder, 'pids'), 'utf8').trim().split(/\s+/).map(Number);

  test('after a verdict', async (t) => {
    const running = race(t, WITH_A_CHILD + LOST_UPDATE);
    await gives(running, 1);
    await until(() => !pidsIn(running.folder).some(isRunning));
  });

  for (const [signal, status] of Object.entries({ SIGINT: 130, SIGTERM: 143 })) {
    test(`after ${signal}`, async (t) => {
      const running = race(t, `${WITH_A_CHILD}call("GET", "n"); time.sleep(600)`);
      await until(() => existsSync(join(running.folder, 'pids')) && pidsIn(running.folder).length === 2);
      running.child.kill(signal);
      await gives(running, status);
      await until(() => !pidsIn(running.folder).some(isRunning));
    });
  }
});

describe('arguments and files', SIDE_BY_SIDE, () => {
  test('the starting state is a transcript, however it was saved', (t) => {
    const setup = `\ufeffA title\n@file put.lua\nredis.call('SET', KEYS[1], -2)\n@end\n\nann> redis-cli --eval put.lua n\n(nil)\nbob> 2 INCR n\n...\n`;
    const files = { 'setup.redis': setup.replaceAll('\n', '\r\n'), 'right.lua': `\ufeff${COUNTER['right.lua']}\r\n` };
    return gives(race(t, 'call("INCR", "n")', { files }), 0);
  });

  const MISTAKES = [
    [{ 'setup.redis': '# Stock\nann> SET n 0\nOK\nann> LPUSH n 1\n' }, /setup\.redis:4: WRONGTYPE/],
    [{ 'setup.redis': 'ann> SET n 0\n@wait 1s\n' }, /setup\.redis:2: a starting state has only commands/],
    [{ 'setup.redis': 'ann> SELECT 1\nbob> SET n 0\n' }, /setup\.redis:2: /],
    [{ 'right.lua': '\nreturn nothing.here' }, /right\.lua:2: /],
    [{ 'right.lua': '' }, /right\.lua: it is empty/],
  ];
  for (const [files, message] of MISTAKES) {
    test(`a mistake is named: ${message.source}`, (t) => gives(race(t, 'call("INCR", "n")', { files }), 2, message));
  }

  const BAD_ARGUMENTS = [
    [[], /needs a command/],
    [['--clients', '9', '--', 'true'], /from 1 to 8, not "9"/],
    [['--setup', '--', 'true'], /--setup needs a value/],
    [['--all=no', '--', 'true'], /--all takes no value/],
    [['--port', '1', '--', 'true'], /unknown option --port/],
    [['--setup', 'missing.redis', '--', 'true'], /missing\.redis: there is no such file/],
    [['--out', 'missing/bad.redis', '--', 'true'], /no such file or folder/],
    [['--out', 'main.py', '--', 'python3', 'main.py'], /would overwrite/],
    [['./missing', '--all=no'], /cannot start \.\/missing: there is no such program/],
  ];
  for (const [args, message] of BAD_ARGUMENTS) {
    test(`race ${args.join(' ')}`, (t) => gives(raceIn(folderOf(t, { 'main.py': '' }).folder, ...args), 2, message));
  }
});

test('a random choice of Redis is no ground for a proof', async (t) => {
  const files = { 'setup.redis': 'SADD seats a b c d', 'right.lua': "return redis.call('SCARD', 'taken') > 0" };
  for (const choice of ['call("SRANDMEMBER", "seats")', 'call("EVAL", "return math.random(9)", 0)']) {
    await gives(race(t, `call("SADD", "taken", ${choice})`, { files }), 3, /Redis made a random choice/);
  }
});
