export { type NxGraph, toGraph } from './graph.js';
