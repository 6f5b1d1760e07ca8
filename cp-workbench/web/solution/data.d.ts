// What `cpkit solve --html` writes into the page: see src/solve/page.rs.

import type { Panel } from "../shared/grid.js";

export interface Task {
  name: string;
  /** Tasks of one group, such as the steps of a job, share a colour. */
  group: string;
  start: number;
  duration: number;
  demand: number;
}

export interface Schedule {
  name: string;
  tasks: Task[];
  capacity: number | null;
}

export interface Packing {
  name: string;
  rectangles: { name: string; corner: [number, number]; size: [number, number] }[];
}

export interface Tour {
  name: string;
  stops: { name: string; next: number }[];
}

/** Seconds, the best objective so far, and the bound. */
export type Sample = [number, number | null, number | null];

export interface Answer {
  title: string;
  summary: string;
  panels: Panel<string>[];
  /** How many values there was no room to draw. */
  undrawn: number;
  schedules: Schedule[];
  packings: Packing[];
  tours: Tour[];
  progress: Sample[];
}
