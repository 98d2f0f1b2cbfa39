import type { Format } from '../format.js';
import { checklist } from './checklist.js';
import { prd } from './prd.js';
import { ralphex } from './ralphex.js';
import { supermango } from './supermango.js';
import { taskBullets } from './task-bullets.js';
import { taskMaster } from './task-master.js';
import { tasksJson } from './tasks-json.js';

/** The first that recognises a file reads it. `prd` takes any JSON, and `checklist` any Markdown. */
export const formats: Format[] = [supermango, taskMaster, tasksJson, prd, ralphex, taskBullets, checklist];
