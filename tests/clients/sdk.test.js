// Every tool through the official TypeScript SDK: both transports, both protocol eras, both major versions.

import assert from 'node:assert/strict';
import { execFileSync, spawn, spawnSync } from 'node:child_process';
import { on } from 'node:events';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { test } from 'node:test';
import { Client, StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { Client as OldClient } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport as OldStdio } from '@modelcontextprotocol/sdk/client/stdio.js';
import { StreamableHTTPClientTransport as OldHttp } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import Ajv from 'ajv/dist/2020.js';
import { ark, calls, repository, shop } from './support.js';

const info = { name: 'test', version: '1' };
const current = { Stdio: StdioClientTransport, Http: StreamableHTTPClientTransport };
const sdks = {
  '1.x': { make: () => new OldClient(info), Stdio: OldStdio, Http: OldHttp },
  '2.x with a handshake': { make: () => new Client(info), version: '2025-11-25', ...current },
  '2.x with discovery': {
    make: () => new Client(info, { versionNegotiation: { mode: 'auto' } }),
    version: '2026-07-28',
    ...current,
  },
};

const transports = {
  stdio(sdk, place) {
    execFileSync(ark, ['mcp-init'], { ...place, stdio: 'ignore' });
    const { command, args } = JSON.parse(readFileSync(join(place.cwd, '.mcp.json'), 'utf8')).mcpServers.ark;
    return new sdk.Stdio({ command, args, ...place });
  },
  async http(sdk, place, context) {
    const server = spawn(ark, ['mcp-server', '--type', 'http', '--http-port', '0'], place);
    context.after(() => server.kill());
    const lines = on(createInterface(server.stderr), 'line');
    const lastWord = async () => (await lines.next()).value[0].split(' ').at(-1);
    const [url, token] = [await lastWord(), await lastWord()];
    return new sdk.Http(new URL(url), { requestInit: { headers: { Authorization: `Bearer ${token}` } } });
  },
};

async function connect(sdk, transport, place, context) {
  const client = sdk.make();
  await client.connect(await transport(sdk, place, context));
  context.after(() => client.close());
  return client;
}

for (const [sdkName, sdk] of Object.entries(sdks)) {
  for (const [transportName, transport] of Object.entries(transports)) {
    test(`SDK ${sdkName} calls every tool over ${transportName}`, async (context) => {
      const place = shop(context);
      const client = await connect(sdk, transport, place, context);
      assert.equal(client.getNegotiatedProtocolVersion?.(), sdk.version);
      assert.match(client.getInstructions(), /get_callers/);
      const { tools } = await client.listTools();
      assert.deepEqual(new Set(tools.map((tool) => tool.name)), new Set(calls.map((call) => call.tool)));
      for (const call of calls) {
        const { content, isError } = await client.callTool({ name: call.tool, arguments: call.arguments });
        const [{ text }] = content;
        assert.ok(!isError, text);
        for (const part of call.has) assert.ok(text.includes(part), `${call.tool} lacks ${part}:\n${text}`);
        for (const part of call.lacks) assert.ok(!text.includes(part), `${call.tool} has ${part}:\n${text}`);
      }
      assert.ok((await client.callTool({ name: 'get_callers', arguments: { symbol: 'save' } })).isError);
      await assert.rejects(client.callTool({ name: 'nothing' }), /no tool/);

      const [tree] = (await client.listResources()).resources;
      assert.match((await client.readResource(tree)).contents[0].text, /audit\.ts/);
      assert.equal((await client.listResourceTemplates()).resourceTemplates.length, 2);
      for (const text of ['before\n', 'after\n']) {
        writeFileSync(join(place.cwd, 'notes.txt'), text);
        assert.equal((await client.readResource({ uri: 'file://notes.txt' })).contents[0].text, text);
      }
    });
  }
}

for (const [name, transport] of Object.entries(transports)) {
  test(`a call that waits for the index gets progress over ${name}`, async (context) => {
    const place = shop(context);
    const client = await connect(sdks['2.x with discovery'], transport, place, context);
    await client.callTool({ name: 'list_files' });
    const source = Array.from({ length: 200 }, (_, number) => `function f${number}() { f0(); }\n`).join('');
    const steps = [];
    // Only indexing that takes a while is reported, so a faster machine gets more of it.
    for (let count = 100; steps.length === 0 && count < 20_000; count *= 4) {
      for (let file = 0; file < count; file++) writeFileSync(join(place.cwd, `${file}.ts`), `${source}// ${count}`);
      await client.callTool({ name: 'list_files' }, { onprogress: (step) => steps.push(step) });
    }
    assert.notEqual(steps.length, 0);
    assert.ok(steps.every((step, at) => step.progress <= step.total && step.progress > (steps[at - 1]?.progress ?? 0)));
  });
}

test('every envelope of ark invoke fits the published schema', (context) => {
  const schema = JSON.parse(readFileSync(join(repository, 'docs/invoke.schema.json'), 'utf8'));
  const fits = new Ajv({ validateFormats: false }).compile(schema);
  const place = shop(context);
  for (const call of [...calls, { tool: 'nothing', arguments: {} }]) {
    const input = JSON.stringify({ ...call.arguments, explain: true });
    const envelope = JSON.parse(spawnSync(ark, ['invoke', call.tool, '--input', '-'], { ...place, input }).stdout);
    assert.ok(fits(envelope), JSON.stringify(fits.errors));
    assert.equal(envelope.ok, call.tool !== 'nothing');
  }
  assert.ok(!fits({ version: 2, tool: 'query', ok: true }));
});
