const data = JSON.parse(document.getElementById('data').textContent);
const { report } = data;
const chinese = new Map(data.chinese);
const sources = new Map(data.sources);
const PAGE = 200;
const CONTEXT = 4;
const view = { language: data.language, check: '', severity: '', file: '', verdict: '', shown: PAGE };

const say = text => (view.language === 'zh' && chinese.get(text)) || text;
const where = place => `${place.file}:${place.line}`;
const byId = id => document.getElementById(id);

// Strings among the children become text nodes.
function element(name, properties, ...children) {
  const node = Object.assign(document.createElement(name), properties);
  node.append(...children);
  return node;
}

const findings = report.findings.map((finding, index) =>
  ({ id: finding.fingerprint, tone: finding.severity, finding, arms: data.lanes[index], place: finding }));
const kernels = report.kernels.map((kernel, index) => ({ id: `kernel-${index}`, tone: kernel.bounds, kernel, place: kernel }));
const entries = new Map([...findings, ...kernels].map(entry => [entry.id, entry]));

function listed() {
  const isInFile = entry => entry.place.file.includes(view.file);
  if (view.verdict)
    return kernels.filter(entry => entry.tone === view.verdict && isInFile(entry));
  return findings.filter(entry => isInFile(entry) && [entry.finding.check, ''].includes(view.check) && [entry.tone, ''].includes(view.severity));
}

// Columns count UTF-8 bytes. An access inside another is drawn over it.
function sourceLine(text, number, accesses) {
  const bytes = new TextEncoder().encode(text);
  const tones = new Array(bytes.length).fill('');
  for (const [line, column, endLine, endColumn, verdict] of accesses)
    if (line <= number && number <= endLine)
      tones.fill(verdict, line === number ? column - 1 : 0, endLine === number ? endColumn - 1 : bytes.length);
  const row = element('div', {});
  row.dataset.line = number;
  for (let start = 0, end = 1; start < bytes.length; ++end) {
    if (end < bytes.length && tones[end] === tones[start])
      continue;
    const piece = new TextDecoder().decode(bytes.subarray(start, end));
    row.append(tones[start] ? element('mark', { className: tones[start], title: say(tones[start]) }, piece) : piece);
    start = end;
  }
  return row;
}

function excerpt(place, before = CONTEXT, after = CONTEXT) {
  const source = sources.get(place.file);
  if (!source)
    return '';
  const lines = source.text.split(/\r\n|\r|\n/);
  const accesses = [...source.accesses].sort((a, b) => a[0] - b[0] || a[1] - b[1] || b[3] - a[3]);
  const block = element('pre', { tabIndex: 0 });
  for (let number = Math.max(place.line - before, 1); number <= Math.min(place.line + after, lines.length); ++number) {
    const row = block.appendChild(sourceLine(lines[number - 1], number, accesses));
    row.classList.toggle('here', number === place.line);
  }
  return block;
}

function sourceView(place, after) {
  const block = excerpt(place, CONTEXT, after);
  const whole = element('button', { onclick: () => { block.replaceWith(excerpt(place, Infinity, Infinity)); whole.remove(); } }, say('whole file'));
  return [element('div', { className: 'row' }, element('span', { className: 'place' }, where(place)), block && whole), block];
}

function facts(pairs) {
  return element('dl', {}, ...pairs.filter(([, text]) => text).flatMap(([label, text]) => [element('dt', {}, say(label)), element('dd', {}, text)]));
}

const outcome = run => run && `${run.verdict} (${run.backend}): ${say(run.reason)}`;

function findingDetail({ finding, arms }) {
  const fixes = finding.fixes.map(fix => ['fix', say(fix.message) + (fix.risk && ` (${say(fix.risk)})`)]);
  return [
    element('h2', {}, element('span', { className: `tag ${finding.severity}` }, `${say(finding.severity)}: `), say(finding.message)),
    facts([['check', finding.check], ['why', say(finding.explanation)], ['help', say(finding.advice)], ...fixes, ['verify', outcome(finding.verification)]]),
    picture(finding, arms, report.target.wavefront),
    ...sourceView(finding, CONTEXT),
    ...finding.notes.flatMap(note => [element('span', { className: 'place' }, `${where(note)}: ${say(note.message)}`), excerpt(note, 1, 1)])];
}

function kernelDetail({ kernel }) {
  const gaps = kernel.gaps.map(gap => ['gaps', `${where(gap)}: ${say(gap.message)}\n${say(gap.advice)}`]);
  const run = kernel.run ? [['run', [outcome(kernel.run), ...kernel.run.output].join('\n')]] : [];
  return [
    element('h2', {}, element('span', { className: `tag ${kernel.bounds}` }, `${say(kernel.bounds)}: `), kernel.name),
    facts([...kernel.requires.map(text => ['requires', say(text)]), ...gaps, ...run]),
    ...sourceView(kernel, 10 * CONTEXT)];
}

const selected = () => entries.get(location.hash.slice(1)) ?? listed()[0];

function drawDetail() {
  const entry = selected();
  byId('detail').replaceChildren(...(entry ? (entry.finding ? findingDetail : kernelDetail)(entry) : []));
  document.querySelector('[aria-current]')?.removeAttribute('aria-current');
  const link = entry && byId(`to-${entry.id}`);
  link?.setAttribute('aria-current', 'true');
  link?.scrollIntoView({ block: 'nearest' });
}

function drawList() {
  const all = listed();
  view.shown = Math.max(view.shown, all.indexOf(selected()) + 1);
  const links = all.slice(0, view.shown).map(entry =>
    element('a', { href: `#${entry.id}`, id: `to-${entry.id}`, className: entry.tone },
            entry.finding ? say(entry.finding.message) : entry.kernel.name,
            element('span', { className: 'place' }, `${where(entry.place)} ${entry.finding?.check ?? ''}`)));
  const more = element('button', { onclick: () => { view.shown += PAGE; drawList(); } }, `${say('show more')} (${all.length - view.shown})`);
  byId('list').replaceChildren(...links, all.length > view.shown ? more : '', all.length === 0 ? say('no findings') : '');
}

function filter(change) {
  Object.assign(view, { shown: PAGE }, change);
  if (!listed().includes(selected()))
    history.replaceState(null, '', '#');
  for (const key of ['check', 'severity'])
    byId(key).value = view[key];
  drawList();
  drawDetail();
}

function counts(values) {
  const tally = new Map();
  values.forEach(value => tally.set(value, (tally.get(value) ?? 0) + 1));
  return [...tally].sort((a, b) => b[1] - a[1]);
}

function totalsRow(label, total, buttons) {
  return element('div', { className: 'row' }, element('b', {}, `${say(label)}: ${total}`), ...buttons);
}

function portRows({ work, totals, libraries }) {
  return [
    totalsRow('changes to make', work.length, Object.entries(totals).map(([effect, count]) => element('span', {}, `${say(effect.replaceAll('-', ' '))}: ${count}`))),
    totalsRow('libraries', libraries.length, libraries.map(one => element('span', {}, `${one.name} → ${one.counterpart || say('no counterpart')}`)))];
}

function choice(key, values) {
  const options = values.map(value => element('option', { value }, say(value)));
  const menu = element('select', { id: key, onchange: () => filter({ [key]: menu.value, verdict: '' }) }, element('option', { value: '' }, say('all')), ...options);
  return element('label', {}, `${say(key)} `, menu);
}

function drawPage() {
  const root = document.documentElement;
  root.lang = view.language === 'zh' ? 'zh-CN' : 'en';
  document.querySelector('header').replaceChildren(
    element('h1', {}, 'dcu-lint'),
    element('small', {}, `${report.version} · ${report.target.name} · ${say('j and k move, / filters by file')}`),
    element('button', { id: 'language', onclick: () => { view.language = view.language === 'zh' ? 'en' : 'zh'; drawPage(); } }, view.language === 'zh' ? 'English' : '中文'),
    element('button', { id: 'theme', onclick: () => root.classList.toggle('dark') }, say('light or dark')));
  const checks = counts(report.findings.map(finding => finding.check));
  const unread = report.files.filter(file => file.status !== 'analyzed');
  byId('totals').replaceChildren(
    totalsRow('kernels', kernels.length, counts(kernels.map(entry => entry.tone)).map(([verdict, count]) =>
      element('button', { className: verdict, onclick: () => filter({ verdict }) }, `${count} ${say(verdict)}`))),
    totalsRow('findings', findings.length, checks.map(([check, count]) =>
      element('button', { onclick: () => filter({ check, verdict: '' }) }, `${count} ${check}`))),
    ...(report.port ? portRows(report.port) : []),
    unread.length === 0 ? '' : element('details', {}, element('summary', { className: 'tag warning' }, `${say('not read in full')}: ${unread.length}`),
                                       facts(unread.map(file => [file.status, `${file.path}: ${file.reasons.join('; ')}`]))));
  const file = element('input', { id: 'file', type: 'search', value: view.file, oninput: () => filter({ file: file.value }) });
  byId('filters').replaceChildren(choice('check', checks.map(([check]) => check)), choice('severity', ['error', 'warning', 'note']), element('label', {}, `${say('file')} `, file));
  filter({});
}

function onKey(event) {
  if (event.ctrlKey || event.metaKey || event.altKey || event.target.matches?.('input, select'))
    return;
  const step = { j: 1, k: -1 }[event.key];
  const all = listed();
  const next = step && all[all.indexOf(selected()) + step];
  if (next)
    location.hash = next.id;
  if (event.key === '/') {
    event.preventDefault();
    byId('file').focus();
  }
}

document.documentElement.classList.toggle('dark', matchMedia('(prefers-color-scheme: dark)').matches);
view.verdict = selected()?.kernel ? selected().tone : '';
byId('filters').onsubmit = event => event.preventDefault();
addEventListener('keydown', onKey);
addEventListener('hashchange', () => { if (!byId(`to-${selected()?.id}`)) drawList(); drawDetail(); });
drawPage();
