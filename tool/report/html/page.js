const data = JSON.parse(document.getElementById('data').textContent);
const { report } = data;
const chinese = new Map(data.chinese);
const sources = new Map(data.sources);
const PAGE = 200;
const CONTEXT = 4;
const KERNEL_LINES = 60;
const VERDICTS = ['proved', 'conditional', 'faulty', 'undecided'];
// With a `verdict`, the list is of kernels.
const NO_FILTER = { check: '', severity: '', effect: '', outcome: '', verdict: '' };
const view = { language: data.language, ...NO_FILTER, file: '', shown: PAGE };

const say = text => (view.language === 'zh' && chinese.get(text)) || text;
const where = place => `${place.file}:${place.line}`;
const byId = id => document.getElementById(id);
const sayKey = key => say(key.replaceAll('-', ' '));

// Strings among the children become text nodes.
function element(name, properties, ...children) {
  const node = Object.assign(document.createElement(name), properties);
  node.append(...children);
  return node;
}

const effects = new Map(report.port?.work.flatMap(work => work.findings.map(id => [id, work.effect])));
const findings = report.findings.map((finding, index) => ({
  id: finding.fingerprint, tone: finding.severity, finding, place: finding,
  check: finding.check, severity: finding.severity,
  effect: effects.get(finding.fingerprint), outcome: finding.verification?.verdict,
  ...data.pictures[index], figures: Object.fromEntries(data.pictures[index].figures) }));
const kernels = report.kernels.map((kernel, index) => ({ id: `kernel-${index}`, tone: kernel.bounds, kernel, place: kernel }));
const entries = new Map([...findings, ...kernels].map(entry => [entry.id, entry]));

function listed() {
  const isInFile = entry => entry.place.file.includes(view.file);
  if (view.verdict)
    return kernels.filter(entry => entry.tone === view.verdict && isInFile(entry));
  return findings.filter(entry => isInFile(entry) && Object.keys(NO_FILTER).every(key => !view[key] || view[key] === entry[key]));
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
    row.append(tones[start] ? element('mark', { className: tones[start], title: sayKey(tones[start]) }, piece) : piece);
    start = end;
  }
  return row;
}

function excerpt(place, before = CONTEXT, after = CONTEXT) {
  const source = sources.get(place.file);
  if (!source)
    return '';
  const lines = source.text.replace(/\r?\n$/, '').split(/\r\n|\r|\n/);
  const accesses = [...source.accesses].sort((a, b) => a[0] - b[0] || a[1] - b[1] || b[3] - a[3]);
  const block = element('pre', { tabIndex: 0 });
  for (let number = Math.max(place.line - before, 1); number <= Math.min(place.line + after, lines.length); ++number) {
    const row = block.appendChild(sourceLine(lines[number - 1], number, accesses));
    row.classList.toggle('here', number === place.line);
  }
  return block;
}

function sourceView(place, before, after) {
  const block = excerpt(place, before, after);
  const showAll = () => {
    const all = excerpt(place, Infinity, Infinity);
    block.replaceWith(all);
    whole.remove();
    all.focus({ preventScroll: true });
    all.querySelector('.here')?.scrollIntoView({ block: 'center' });
  };
  const whole = element('button', { onclick: showAll }, say('whole file'));
  const legend = element('small', { className: 'legend' }, ...VERDICTS.map(verdict => element('mark', { className: verdict }, say(verdict))));
  return [element('div', { className: 'row' }, element('span', { className: 'place' }, where(place)), block && whole, block && legend), block];
}

function facts(pairs) {
  return element('dl', {}, ...pairs.filter(([, text]) => text).flatMap(([label, text]) => [element('dt', {}, say(label)), element('dd', {}, text)]));
}

const outcome = run => run && [`${sayKey(run.verdict)} (${run.backend}): ${say(run.reason)}`, ...run.assumptions.map(say)].join('\n');

function findingDetail(entry) {
  const { finding } = entry;
  const fixes = finding.fixes.map(fix => ['fix', say(fix.message) + (fix.risk && ` (${say(fix.risk)})`)]);
  return [
    element('h2', {}, element('span', { className: `tag ${finding.severity}` }, `${say(finding.severity)}: `), say(finding.message)),
    facts([['check', finding.check], ['why', say(finding.explanation)], ['help', say(finding.advice)], ...fixes, ['verify', outcome(finding.verification)]]),
    picture(entry),
    ...sourceView(finding, CONTEXT, CONTEXT),
    ...finding.notes.flatMap(note => [element('span', { className: 'place' }, `${where(note)}: ${say(note.message)}`), excerpt(note, 1, 1)])];
}

function kernelDetail({ kernel }) {
  const gaps = kernel.gaps.map(gap => ['gaps', `${where(gap)}: ${say(gap.message)}\n${say(gap.advice)}`]);
  const accesses = VERDICTS.filter(verdict => kernel.accesses[verdict]).map(verdict => `${say(verdict)}: ${kernel.accesses[verdict]}`);
  const next = kernels.filter(({ place }) => place.file === kernel.file && place.line > kernel.line);
  const length = next.reduce((least, { place }) => Math.min(least, place.line - kernel.line - 1), KERNEL_LINES);
  return [
    element('h2', {}, element('span', { className: `tag ${kernel.bounds}` }, `${sayKey(kernel.bounds)}: `), kernel.name),
    facts([['accesses', accesses.join(' · ')], ['requires', kernel.requires.map(say).join('\n')],
           ['assumes', kernel.assumes.map(say).join('\n')], ...gaps, ['run', outcome(kernel.run)]]),
    kernel.run?.output.length ? element('pre', { className: 'output', tabIndex: 0 }, kernel.run.output.join('\n')) : '',
    ...sourceView(kernel, 0, length)];
}

const selected = () => entries.get(location.hash.slice(1)) ?? listed()[0];

function drawDetail() {
  const entry = selected();
  byId('detail').replaceChildren(...(entry ? (entry.finding ? findingDetail : kernelDetail)(entry) : []));
  byId('detail').scrollTop = 0;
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
            element('span', { className: 'place' }, where(entry.place), entry.outcome ? ` · ${sayKey(entry.outcome)}` : '')));
  const showMore = () => {
    const first = all[view.shown];
    view.shown += PAGE;
    drawList();
    byId(`to-${first.id}`).focus();
  };
  const more = element('button', { onclick: showMore }, `${say('show more')} (${all.length - view.shown})`);
  byId('list').replaceChildren(...links, all.length > view.shown ? more : '', all.length === 0 ? say('no findings') : '');
}

function filter(change) {
  Object.assign(view, { shown: PAGE }, change);
  if (!listed().includes(selected()))
    history.replaceState(null, '', '#');
  for (const key of ['check', 'severity', 'file'])
    byId(key).value = view[key];
  for (const button of document.querySelectorAll('#totals button'))
    button.setAttribute('aria-pressed', view[button.name] === button.value);
  drawList();
  drawDetail();
}

function counts(values) {
  const tally = new Map();
  values.forEach(value => tally.set(value, (tally.get(value) ?? 0) + 1));
  return [...tally].sort((a, b) => b[1] - a[1]);
}

function totalsRow(label, total, items) {
  return [element('b', {}, `${say(label)}: ${total}`), element('div', { className: 'row' }, ...items)];
}

// Each button filters the list by its value of `key`, and a second press undoes that.
function tallyRow(label, key, tally, nameOf = sayKey) {
  const toggle = value => filter({ ...NO_FILTER, [key]: view[key] === value ? '' : value });
  const buttons = tally.map(([value, count]) =>
    element('button', { name: key, value, className: value, disabled: count === 0, onclick: () => toggle(value) },
            element('b', {}, count), ` ${nameOf(value)}`));
  return totalsRow(label, tally.reduce((sum, [, count]) => sum + count, 0), buttons);
}

function portRows({ totals, libraries }) {
  const names = libraries.map(one => element('span', {}, `${one.name} → ${one.counterpart || say('no counterpart')}`));
  return [...tallyRow('changes to make', 'effect', Object.entries(totals)),
          ...(names.length > 0 ? totalsRow('libraries', names.length, names) : [])];
}

function unreadRow(files) {
  const reasons = facts(files.map(file => [file.status, `${file.path}: ${file.reasons.map(say).join('; ')}`]));
  return totalsRow('not read in full', files.length, [element('details', {}, element('summary', { className: 'tag warning' }, say('why')), reasons)]);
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
    element('button', { id: 'language', onclick: () => { view.language = view.language === 'zh' ? 'en' : 'zh'; drawPage(); byId('language').focus(); } }, view.language === 'zh' ? 'English' : '中文'),
    element('button', { id: 'theme', onclick: () => root.classList.toggle('dark') }, say('light or dark')));
  const checks = counts(report.findings.map(finding => finding.check));
  const unread = report.files.filter(file => file.status !== 'analyzed');
  const outcomes = counts(findings.map(entry => entry.outcome).filter(Boolean));
  byId('totals').replaceChildren(
    ...tallyRow('kernels', 'verdict', counts(kernels.map(entry => entry.tone))),
    ...tallyRow('findings', 'check', checks, String),
    ...(outcomes.length > 0 ? tallyRow('verify', 'outcome', outcomes) : []),
    ...(report.port ? portRows(report.port) : []),
    ...(unread.length > 0 ? unreadRow(unread) : []));
  const file = element('input', { id: 'file', type: 'search', oninput: () => filter({ file: file.value }) });
  byId('filters').replaceChildren(choice('check', checks.map(([check]) => check)), choice('severity', ['error', 'warning', 'note']), element('label', {}, `${say('file')} `, file));
  filter({});
}

function onKey(event) {
  if (event.key === 'Enter' && event.target.id === 'file' && !event.isComposing)
    document.querySelector('[aria-current]')?.focus();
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

// A link may lead to what the filters hide.
function follow() {
  const entry = selected();
  if (entry && !listed().includes(entry))
    return filter({ ...NO_FILTER, file: '', verdict: entry.kernel ? entry.tone : '' });
  if (entry && !byId(`to-${entry.id}`))
    drawList();
  drawDetail();
}

document.documentElement.classList.toggle('dark', matchMedia('(prefers-color-scheme: dark)').matches);
view.verdict = selected()?.kernel ? selected().tone : '';
byId('filters').onsubmit = event => event.preventDefault();
addEventListener('keydown', onKey);
addEventListener('hashchange', follow);
drawPage();
