// A scratch copy of the shop with a scratch home. ARK names the binary; by default it is the debug build.

import { cpSync, mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, dirname, join, resolve } from 'node:path';

export const repository = resolve(import.meta.dirname, '../..');
export const ark = resolve(process.env.ARK ?? join(repository, 'target/debug/ark'));
export const { files, calls } = JSON.parse(readFileSync(join(import.meta.dirname, 'calls.json'), 'utf8'));

/** The folder and the whole environment for a process. They last as long as the test. */
export function shop(context) {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), 'ark-clients-')));
  context.after(() => rmSync(folder, { recursive: true, force: true, maxRetries: 5 }));
  const [cwd, home] = [join(folder, 'shop'), join(folder, 'home')];
  cpSync(join(repository, 'vocab-examples/shop'), cwd, { recursive: true });
  mkdirSync(home);
  for (const [path, text] of Object.entries(files)) writeFileSync(join(cwd, path), text);
  return { cwd, env: { HOME: home, PATH: dirname(ark) + delimiter + process.env.PATH } };
}
