export type { ViewBinding } from './bound-view.ts';
export { type BoundaryOptions, type FrameInputs, PresentationBoundary } from './boundary.ts';
export { CandidatePublisher } from './candidate-publisher.ts';
export type { PresentationFrame, SealedTarget } from './frame.ts';
export { HistoryRejection } from './history-rejection.ts';
export type * from './inputs.ts';
export type * from './publications.ts';
export type { PresentationListener } from './records.ts';
export type { LightSource } from './sourced-light.ts';
