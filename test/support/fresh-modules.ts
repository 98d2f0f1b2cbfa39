import { vi } from 'vitest';

// Runs before each unit test file, which must find nothing of the file that its worker ran before.
vi.resetModules();
vi.restoreAllMocks();
vi.unstubAllEnvs();
vi.unstubAllGlobals();
vi.useRealTimers();
