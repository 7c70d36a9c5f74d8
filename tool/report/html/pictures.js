'use strict';
// A finding's witness as a picture. Each function gives rows of [label, segments], and a segment
// is [start, length, tone, caption] on a scale of 0 to 1.

function bufferRows({ elements, first_index, first_position, first_unprocessed }) {
  if (first_unprocessed !== undefined) {
    const done = Math.min(Math.max(first_unprocessed / elements, 0.02), 0.85);
    return [['buffer', [[0, 1, '', `0 … ${elements - 1}`]]],
            ['threads', [[0, done, 'proved'], [done, 1 - done, 'faulty', `${say('not processed')}: ${first_unprocessed} …`]]]];
  }
  const first = first_index ?? first_position;
  const [inside, outside] = first < 0 ? [0.25, 0] : [0, 0.75];
  return [['buffer', [[inside, 0.75, '', `0 … ${elements - 1}`]]],
          ['threads', [[inside, 0.75, 'proved'], [outside, 0.25, 'faulty', `${say('out of bounds')}: ${first}`]]]];
}

function laneRows(count, toneOf) {
  const caption = lane => (lane % 16 === 0 ? String(lane) : '');
  return [['lanes', Array.from({ length: count }, (_, lane) => [lane / count, 0.85 / count, toneOf(lane), caption(lane)])]];
}

function pictureRows(finding, arms, wavefront) {
  const { witness, check } = finding;
  if (arms.length > 0)
    return laneRows(arms.length, lane => ['conditional', 'undecided', 'proved', 'faulty'][arms[lane] % 4] ?? '');
  if ('elements' in witness && ['first_index', 'first_position', 'first_unprocessed'].some(key => key in witness))
    return bufferRows(witness);
  if ('idle_lanes' in witness)
    return laneRows(wavefront, lane => (lane < wavefront - witness.idle_lanes ? 'proved' : ''));
  if (check === 'warp-size-assumption')
    return laneRows(64, lane => (lane < 32 ? 'proved' : 'faulty'));
  if ('source_thread' in witness) {
    const tones = { [witness.thread % wavefront]: 'conditional', [witness.source_thread % wavefront]: 'faulty' };
    return laneRows(wavefront, lane => tones[lane] ?? '');
  }
  if (check === 'async-timing') {
    const isWarmUp = finding.message.startsWith('the timer starts');
    return [['host', [[isWarmUp ? 0.3 : 0, isWarmUp ? 0.7 : 0.3, 'conditional', say('timer')]]],
            ['device', [[isWarmUp ? 0 : 0.15, isWarmUp ? 0.6 : 0.85, 'faulty', finding.kernel]]]];
  }
  if (check === 'stream-race')
    return [['device', [[0, 0.7, 'conditional', finding.notes[0] ? `${finding.notes[0].file}:${finding.notes[0].line}` : '']]],
            [finding.message.startsWith('the host') ? 'host' : 'other stream', [[0.35, 0.65, 'faulty', `${finding.file}:${finding.line}`]]]];
  return [];
}

function picture(finding, arms, wavefront) {
  const [left, width, rowHeight] = [90, 610, 42];
  const shape = (name, attributes, ...children) => {
    const node = document.createElementNS('http://www.w3.org/2000/svg', name);
    Object.entries(attributes).forEach(([key, value]) => node.setAttribute(key, value));
    node.append(...children);
    return node;
  };
  const rows = pictureRows(finding, arms, wavefront);
  const parts = rows.flatMap(([label, segments], row) => [
    shape('text', { x: 0, y: row * rowHeight + 15 }, say(label)),
    ...segments.flatMap(([start, length, tone, caption = '']) => [
      shape('rect', { x: left + start * width, y: row * rowHeight + 2, width: length * width, height: 18, rx: 2, class: tone }),
      shape('text', { x: left + start * width, y: row * rowHeight + 34 }, caption)])]);
  const box = `0 0 ${left + width} ${rows.length * rowHeight}`;
  return rows.length === 0 ? '' : shape('svg', { viewBox: box, role: 'img', 'aria-label': say(finding.explanation) }, ...parts);
}
