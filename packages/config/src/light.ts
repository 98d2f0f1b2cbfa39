// For inference, which runs with every Nx command. The index takes 40 ms longer to load.
export { attemptPath, configFiles } from './files.js';
