import type { Tool } from '../../shell/tool';
export const DEVICE_DUMPS: Record<string, Tool> = {};
