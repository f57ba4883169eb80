// Builds the package unless dist/ was built from these very sources. `npx` runs this again in a checkout that `npm ci`
// has just built. It is plain JavaScript because npm may run it before any tool is installed.

import { execFileSync, execSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { existsSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

const STAMP = 'dist/sources.sha256';

function digestOfSources() {
  const paths = ['src', 'scripts'].flatMap((folder) =>
    readdirSync(folder, { recursive: true, encoding: 'utf8' }).map((name) => join(folder, name)),
  );
  const hash = createHash('sha256').update(process.version);
  for (const path of ['package.json', ...paths.sort()]) {
    if (statSync(path).isFile()) hash.update(path).update(readFileSync(path));
  }
  return hash.digest('hex');
}

/** For a global install from git, npm runs this in a clone where it has installed nothing. */
function installTools() {
  const { npm_config_global: isGlobal, npm_config_install_links: copies } = process.env;
  if (isGlobal && !copies && /git-clone\w+$/.test(process.cwd())) {
    console.error('npm would link logfold to a temporary folder and then delete it. Add --install-links.');
    process.exit(1);
  }
  execSync('npm ci --global=false --location=project --include=dev --ignore-scripts --no-audit', {
    stdio: ['ignore', 2, 2],
  });
}

if (!existsSync('node_modules/assemblyscript')) installTools();
if (!existsSync(STAMP) || readFileSync(STAMP, 'utf8') !== digestOfSources()) {
  execFileSync(process.execPath, ['scripts/build.ts'], { stdio: 'inherit' });
  writeFileSync(STAMP, digestOfSources());
}
