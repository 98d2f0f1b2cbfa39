import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { generatedFiles, root } from './generated.js';

for (const [file, text] of await generatedFiles()) writeFileSync(join(root, file), text);
