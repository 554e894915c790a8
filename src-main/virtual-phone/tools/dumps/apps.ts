import type { Tool } from '../../shell/tool';
export const APP_DUMPS: Record<string, Tool> = {};
