// The page's script. It makes elements and text nodes only, so no text can become markup.
import { render } from 'preact';
import type { Start } from '../src/page/data.js';
import { moment } from './parts.js';
import { Report } from './report.js';
import { Served } from './served.js';

const start = JSON.parse(document.getElementById('start')?.textContent ?? '') as Start;
const root = document.getElementById('page') as HTMLElement;
root.replaceChildren();
render(
  'page' in start ? <Report page={start.page} note={`Written ${moment(start.writtenAt)}`} /> : <Served {...start} />,
  root,
);
