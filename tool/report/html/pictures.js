'use strict';
// A finding's witness as a picture. Each function gives rows of [label, segments, unit], and a
// segment is [start, length, tone, caption] on a scale of 0 to 1. Bars are not to scale.

const range = (first, last) => `[${first}] … [${last}]`;
const shortly = place => where(place).split('/').pop();

function overrunRows({ figures: { first_index, first_position, elements } }) {
  const first = first_index ?? first_position;
  if (first === undefined)
    return [];
  const isBefore = first < 0;
  const [inside, outside] = isBefore ? [0.3, 0] : [0, 0.7];
  const held = first_index === undefined || elements < 1 ? '' : range(0, elements - 1);
  return [['buffer', [[inside, 0.7, '', held]]],
          ['threads', [[inside, 0.7, 'proved'], [outside, 0.3, 'faulty', `${say('out of bounds')}: [${first}]`]]]];
}

function shortfallRows({ figures: { first_unprocessed, elements, unprocessed } }) {
  const isPlaced = first_unprocessed !== undefined;
  if (!isPlaced && unprocessed === undefined)
    return [];
  const left = isPlaced ? range(first_unprocessed, elements - 1) : unprocessed;
  return [['buffer', [[0, 1, '', isPlaced ? range(0, elements - 1) : '']]],
          ['threads', [[0, 0.55, 'proved'], [0.55, 0.45, 'missing', `${say('not processed')}: ${left}`]]]];
}

// A row for each [label, tone, has], with the lanes that `has` picks in that tone.
function laneRows(count, groups) {
  return groups.map(([label, tone, has], row) => [label, Array.from({ length: count }, (_, lane) => {
    const isNumbered = row === groups.length - 1 && (lane % 16 === 0 || lane === count - 1);
    return [lane / count, 0.8 / count, has(lane) ? tone : '', isNumbered ? String(lane) : ''];
  }), row === groups.length - 1 && 'lanes']);
}

function branchRows({ arms }) {
  const mostRows = 4;
  const taken = [...new Set(arms)].filter(arm => arm >= 0);
  return laneRows(arms.length, taken.slice(0, mostRows).map((arm, row) => {
    const isRest = row === mostRows - 1 && taken.length > mostRows;
    return [`${say('path')} ${row + 1}${isRest ? '+' : ''}`, row % 2 ? 'undecided' : 'conditional',
            lane => (isRest ? taken.indexOf(arms[lane]) >= row : arms[lane] === arm)];
  }));
}

function idleRows({ figures: { idle_lanes }, wavefront }) {
  const isIdle = lane => lane >= wavefront - idle_lanes;
  return idle_lanes ? laneRows(wavefront, [['last wave', 'proved', lane => !isIdle(lane)], ['idle', 'undecided', isIdle]]) : [];
}

function widthRows({ figures: { wavefront, lane: warp } }) {
  return warp ? laneRows(wavefront, [['warp', 'proved', lane => lane < warp], ['wave', 'faulty', () => true]]) : [];
}

function shuffleRows({ figures: { thread, source_thread }, wavefront }) {
  const is = number => lane => lane === number % wavefront;
  return thread === undefined ? [] : laneRows(wavefront, [['reader', 'conditional', is(thread)], ['source', 'faulty', is(source_thread)]]);
}

function timerRows({ finding }) {
  const work = finding.kernel || say('queued work');
  if (finding.message.startsWith('the timer starts'))
    return [['host', [[0.3, 0.7, 'conditional', say('timer')]]],
            ['device', [[0, 0.3, '', work], [0.3, 0.3, 'faulty', say('timed too')]]]];
  const reading = finding.message.startsWith('the timer stops') ? say('timer') : shortly(finding);
  return [['host', [[0, 0.35, 'conditional', reading]]],
          ['device', [[0.1, 0.25, '', work], [0.35, 0.65, 'faulty', say('still running')]]]];
}

function streamRows({ finding }) {
  const earlier = finding.notes.find(note => note.message === 'started here');
  const later = finding.message.startsWith('the host') ? 'host' : 'other stream';
  return earlier ? [['stream', [[0, 0.35, 'conditional', shortly(earlier)], [0.35, 0.35, 'faulty']]],
                    [later, [[0.35, 0.35, 'faulty', shortly(finding)], [0.7, 0.3, 'conditional']]]] : [];
}

const ROWS = {
  'missing-bounds-check': overrunRows, 'out-of-bounds': overrunRows,
  'grid-floor-division': shortfallRows, 'incomplete-grid': shortfallRows,
  'divergent-branch': branchRows, 'block-size-wavefront': idleRows,
  'warp-size-assumption': widthRows, 'shuffle-divergence': shuffleRows,
  'async-timing': timerRows, 'stream-race': streamRows,
};

function shape(name, attributes, ...children) {
  const node = document.createElementNS('http://www.w3.org/2000/svg', name);
  Object.entries(attributes).forEach(([key, value]) => node.setAttribute(key, value));
  node.append(...children);
  return node;
}

function picture(entry) {
  const [left, width, margin] = [90, 600, 10];
  const parts = [];
  let top = 0;
  for (const [label, segments, unit] of ROWS[entry.finding.check]?.(entry) ?? []) {
    parts.push(shape('text', { x: 0, y: top + 14 }, say(label)), unit ? shape('text', { x: 0, y: top + 33 }, say(unit)) : '');
    for (const [start, length, tone, caption] of segments) {
      const x = left + start * width;
      parts.push(shape('rect', { x, y: top + 1, width: length * width, height: 18, rx: 2, class: tone }),
                 caption ? shape('text', { x, y: top + 33 }, caption) : '');
    }
    top += segments.some(segment => segment[3]) ? 41 : 24;
  }
  const viewBox = `0 0 ${left + width + margin} ${top}`;
  return top === 0 ? '' : shape('svg', { viewBox, role: 'img', 'aria-label': say(entry.finding.explanation) }, ...parts);
}
