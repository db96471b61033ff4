// Okabe and Ito's colours, which stay apart under colour blindness. A canvas cannot follow the theme, so these are
// the mid-tones that read on both.
const SERIES_COLOURS = ['#3a94d0', '#e69f00', '#009e73', '#cc79a7', '#8b8f98', '#b3a800', '#56b4e9'];
export const FAULT_COLOUR = '#d55e00';
export const INK_COLOUR = '#7f838c';
export const GRID_COLOUR = '#7f838c26';

export const seriesColour = (index: number): string => SERIES_COLOURS[index % SERIES_COLOURS.length];
