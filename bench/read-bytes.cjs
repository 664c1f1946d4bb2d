// The floor for any tool: start Node and read every file below this folder.
const { readdirSync, readFileSync } = process.getBuiltinModule('node:fs');

for (const pending = ['.']; pending.length > 0;) {
  const folder = pending.pop();
  for (const entry of readdirSync(folder, { withFileTypes: true })) {
    if (entry.isDirectory()) pending.push(`${folder}/${entry.name}`);
    else readFileSync(`${folder}/${entry.name}`, 'utf8');
  }
}
