/** Conversions that keep their stages. The readout, the log and the tap all use the same result. */
import { TapscopeError } from '../errors';
import { boundsSize, contains, nearestPixel, wholeScreen } from './bounds';
import { cssStages, type CssSpace } from './css';
import {
  baseDensity,
  inputToDp,
  inputToPanel,
  inputToUnit,
  litArea,
  pixelsToDp,
  unitToInput,
} from './display';
import { formatNumber, formatSize, ratio, turnSize } from './sizes';
import type { Bounds, Conversion, DisplayGeometry, Point, Size, Space, TraceStage } from './spaces';
import { videoContent, viewToInput } from './view';

export interface ViewFrame {
  /** The picture as it is shown, in CSS pixels, without the letterbox around it. */
  view: Size;
  /** The decoded frame or the still picture. */
  video: Size;
  geometry: DisplayGeometry;
}

const turnFormulas = ['x, y', 'height − 1 − y, x', 'width − 1 − x, height − 1 − y', 'y, width − 1 − x'];

export function scalingFormula(from: Size, to: Size): string {
  return `x × ${formatNumber(to.width)} ÷ ${formatNumber(from.width)}, y × ${formatNumber(to.height)} ÷ ${formatNumber(from.height)}`;
}

function givenStage({ space, x, y }: Point<Space>, label: string, size: Size, formula: string): TraceStage {
  return { space, label, value: [x, y], size, factor: null, formula };
}

function dpStage(input: Point<'input'>, screen: Size, density: number): TraceStage {
  const { x, y } = inputToDp(input, density);
  const factor = pixelsToDp(1, density);
  return {
    space: 'dp',
    label: 'dp',
    value: [x, y],
    size: { width: screen.width * factor, height: screen.height * factor },
    factor: { x: factor, y: factor },
    formula: `input × ${baseDensity} ÷ ${density}`,
  };
}

function unitStage(input: Point<'input'>, screen: Size): TraceStage {
  const { x, y } = inputToUnit(input, screen);
  const size = { width: 1, height: 1 };
  const formula = `x ÷ ${screen.width}, y ÷ ${screen.height}`;
  return { space: 'unit', label: 'Unit', value: [x, y], size, factor: ratio(screen, size), formula };
}

function panelStage(input: Point<'input'>, geometry: DisplayGeometry): TraceStage {
  const { x, y } = inputToPanel(input, geometry);
  const lit = litArea(geometry);
  const factor = ratio(turnSize(geometry.input, geometry.rotation), lit);
  const parts = [
    geometry.rotation !== 0 && `turned ${geometry.rotation * 90}°: ${turnFormulas[geometry.rotation]}`,
    factor.x !== 1 && `× ${formatNumber(factor.x, 4)} for the override`,
    (lit.left >= 0.5 || lit.top >= 0.5) &&
      `+ ${formatNumber(lit.left)}, ${formatNumber(lit.top)} of black bar`,
  ].filter(Boolean);
  const formula = parts.join('; ') || 'the same as input';
  return { space: 'panel', label: 'Panel', value: [x, y], size: geometry.panel, factor, formula };
}

/** Adds the spaces that are only shown to the stages that led to an input pixel. */
export function completeTrace(
  stages: TraceStage[],
  input: Point<'input'>,
  geometry: DisplayGeometry,
): Conversion {
  const shown = [
    ...(geometry.density === null ? [] : [dpStage(input, geometry.input, geometry.density)]),
    unitStage(input, geometry.input),
    panelStage(input, geometry),
  ].filter(({ space }) => !stages.some((stage) => stage.space === space));
  return { input, stages: [...stages, ...shown] };
}

/** The stage that scales a point of something of size `from` to input and rounds it. */
function inputStage(input: Point<'input'>, from: Size, screen: Size): TraceStage {
  return {
    ...givenStage(input, 'Input', screen, `round(${scalingFormula(from, screen)})`),
    factor: ratio(from, screen),
  };
}

/** A pointer beyond the picture's edge, as in a drag, gives the edge pixel. */
export function traceViewPoint(at: Point<'view'>, { view, video, geometry }: ViewFrame): Conversion {
  const content = videoContent(video, geometry);
  const factor = ratio(view, content);
  const bars = content.left + content.top > 0 ? `; + ${content.left}, ${content.top} of black bar` : '';
  const input = viewToInput(at, view, geometry.input);
  const stages: TraceStage[] = [
    givenStage(at, 'View', view, 'the pointer on the picture'),
    {
      space: 'video',
      label: 'Video',
      value: [content.left + at.x * factor.x, content.top + at.y * factor.y],
      size: video,
      factor,
      formula: scalingFormula(view, content) + bars,
    },
    inputStage(input, content, geometry.input),
  ];
  return completeTrace(stages, input, geometry);
}

/** Refuses a point that is not on the screen. */
export function traceInputPoint(at: Point<'input'>, geometry: DisplayGeometry): Conversion {
  const screen = geometry.input;
  if (!contains(wholeScreen(screen), at)) {
    throw new TapscopeError('out-of-range', `${at.x},${at.y} is outside the ${formatSize(screen)} screen.`, {
      cure: `Give input pixels from 0,0 to ${screen.width - 1},${screen.height - 1}.`,
    });
  }
  const input = nearestPixel(at.x, at.y, screen);
  const formula = input.x === at.x && input.y === at.y ? 'as given' : `round(${at.x}, ${at.y})`;
  return completeTrace([givenStage(input, 'Input', screen, formula)], input, geometry);
}

/** Refuses anything outside 0 to 1. */
export function traceUnitPoint(at: Point<'unit'>, geometry: DisplayGeometry): Conversion {
  const screen = geometry.input;
  if (![at.x, at.y].every((value) => value >= 0 && value <= 1)) {
    const pixels = at.x >= 0 && at.y >= 0 && at.x < screen.width && at.y < screen.height;
    throw new TapscopeError('out-of-range', `${at.x},${at.y} is outside the unit range, 0 to 1.`, {
      cure: pixels
        ? `If these are pixels of the ${formatSize(screen)} screen, divide them by its width and height.`
        : 'Give 0,0 for the top left corner and 1,1 for the bottom right.',
    });
  }
  const size = { width: 1, height: 1 };
  const input = unitToInput(at, screen);
  return completeTrace(
    [givenStage(at, 'Unit', size, 'as given'), inputStage(input, size, screen)],
    input,
    geometry,
  );
}

/** From a node's bounds to the point chosen in them. `how` says why that point. */
export function traceNodePoint(
  bounds: Bounds,
  at: Point<'input'>,
  geometry: DisplayGeometry,
  css: CssSpace | null,
  how = 'the middle of the bounds',
): Conversion {
  const { input } = traceInputPoint(at, geometry);
  const inPage = css && cssStages(input, css);
  const stages: TraceStage[] = [
    {
      space: 'input',
      label: 'Node bounds',
      value: [...bounds],
      size: geometry.input,
      factor: null,
      formula: `${formatSize(boundsSize(bounds))} from the tree; right and bottom excluded`,
    },
    ...(inPage?.stages ?? []),
    givenStage(input, 'Input', geometry.input, inPage ? `${inPage.last}: ${how}` : how),
  ];
  return completeTrace(stages, input, geometry);
}

/** Adds, for a point that lies on a web page, how its CSS pixels lead to the same input pixel. */
export function withCssStages(conversion: Conversion, css: CssSpace | null, screen: Size): Conversion {
  if (!css || conversion.stages.some(({ space }) => space === 'css')) return conversion;
  const { stages, last } = cssStages(conversion.input, css);
  const after = conversion.stages.findLastIndex(({ space }) => space === 'input') + 1;
  const arrival = givenStage(conversion.input, 'From the page', screen, last);
  return { ...conversion, stages: conversion.stages.toSpliced(after, 0, ...stages, arrival) };
}

/** A stage's value as the readout and the command line print it. */
export function formatStageValue({ space, value }: Pick<TraceStage, 'space' | 'value'>): string {
  // Four decimals of a unit tell apart the pixels of any real screen.
  const digits = space === 'unit' || space === 'model-answer' ? 4 : 1;
  return value.map((number) => formatNumber(number, digits)).join(',');
}
