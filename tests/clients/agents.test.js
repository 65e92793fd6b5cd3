// Claude Code and Codex connect after `ark setup`. Neither needs a login for that, or a model.

import assert from 'node:assert/strict';
import { execFile, execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { appendFileSync, existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { test } from 'node:test';
import { promisify } from 'node:util';
import { ark, calls, shop } from './support.js';

const claude = join(import.meta.dirname, 'node_modules/@anthropic-ai/claude-code/cli-wrapper.cjs');
const codex = join(import.meta.dirname, 'node_modules/@openai/codex/bin/codex.js');

/** A project that is set up for the client, whose own traffic goes to a proxy that hangs up. */
async function setUp(context, client, flags) {
  const proxy = createServer((socket) => socket.destroy()).listen(0, '127.0.0.1');
  await once(proxy, 'listening');
  context.after(() => proxy.close());
  const place = shop(context);
  for (const name of ['HTTP_PROXY', 'HTTPS_PROXY', 'ALL_PROXY'])
    place.env[name] = `http://127.0.0.1:${proxy.address().port}`;
  place.env.CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC = '1';
  execFileSync(ark, ['setup', client, ...flags], { ...place, stdio: 'ignore' });
  return place;
}

for (const flags of [[], ['--global']]) {
  test(`Claude Code connects after ark setup claude ${flags}`, async (context) => {
    const place = await setUp(context, 'claude', flags);
    // What a user answers at the first start.
    const projects = { [place.cwd]: { hasTrustDialogAccepted: true, enabledMcpjsonServers: ['ark'] } };
    const state = join(place.env.HOME, '.claude.json');
    writeFileSync(state, JSON.stringify({ ...(existsSync(state) && JSON.parse(readFileSync(state))), projects }));
    const { stdout } = await promisify(execFile)(process.execPath, [claude, 'mcp', 'list'], place);
    assert.match(stdout, /^ark: ark mcp-server - \S+ Connected$/m);
  });

  test(`Codex lists the tools and calls one after ark setup codex ${flags}`, async (context) => {
    const place = await setUp(context, 'codex', flags);
    mkdirSync(join(place.env.HOME, '.codex'), { recursive: true });
    const trust = `\n[projects.${JSON.stringify(place.cwd)}]\ntrust_level = "trusted"\n`;
    appendFileSync(join(place.env.HOME, '.codex/config.toml'), trust);
    const agent = spawn(process.execPath, [codex, 'app-server'], { ...place, stdio: ['pipe', 'pipe', 'ignore'] });
    const lines = createInterface(agent.stdout)[Symbol.asyncIterator]();
    const ask = async (method, params) => {
      agent.stdin.write(`${JSON.stringify({ id: method, method, params })}\n`);
      for (;;) {
        const { id, result, error } = JSON.parse((await lines.next()).value);
        if (id === method) return result ?? assert.fail(error.message);
      }
    };
    try {
      await ask('initialize', { clientInfo: { name: 'test', version: '1' } });
      const { thread } = await ask('thread/start', { cwd: place.cwd });
      const { data } = await ask('mcpServerStatus/list', { threadId: thread.id });
      const server = data.find(({ name }) => name === 'ark');
      assert.deepEqual(new Set(Object.keys(server.tools)), new Set(calls.map((call) => call.tool)));
      const call = { threadId: thread.id, server: 'ark', tool: 'get_callers', arguments: { symbol: 'audit' } };
      assert.match((await ask('mcpServer/tool/call', call)).content[0].text, /CheckoutService\.checkout/);
    } finally {
      agent.kill();
      await once(agent, 'exit');
    }
  });
}
