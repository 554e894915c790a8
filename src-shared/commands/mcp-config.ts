import { z } from 'zod';
import { defineCommand } from './spec';

/** Each host's name, and the file that holds its servers. */
export const mcpHosts = {
  'claude-desktop': { title: 'Claude Desktop', file: 'claude_desktop_config.json' },
  'claude-code': { title: 'Claude Code', file: '.mcp.json' },
  codex: { title: 'Codex', file: '~/.codex/config.toml' },
  cursor: { title: 'Cursor', file: '.cursor/mcp.json' },
  gemini: { title: 'Gemini CLI', file: '.gemini/settings.json' },
  vscode: { title: 'VS Code', file: '.vscode/mcp.json' },
};

export type McpHost = keyof typeof mcpHosts;

export const toolSets = ['core', 'all'] as const;
export type ToolSet = (typeof toolSets)[number];

export interface McpEntry {
  command: string;
  args: string[];
  env?: Record<string, string>;
}

export const mcpConfig = defineCommand<McpEntry & { file: string; text: string }>()('mcp-config', {
  description: "Print the entry for an MCP host's configuration, with absolute paths",
  args: {
    host: z
      .enum(Object.keys(mcpHosts) as McpHost[])
      .default('claude-desktop')
      .describe('The host'),
    tools: z.enum(toolSets).default('core').describe('The tools to offer'),
  },
  risk: 'read',
  cli: { positionals: ['host'], text: ({ text }) => text },
});
