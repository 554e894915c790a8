import { implement, type Command, type CommandContext } from '@main/commands/command';
import { sandboxSwitches } from '@main/setup/electron-process';
import { installedPath, isPackaged } from '@main/support/installation';
import { mcpConfig, mcpHosts, type McpEntry, type McpHost } from '@shared/commands/mcp-config';

/** Desktop hosts have neither the shell's PATH nor its folder. */
function launcher(): McpEntry {
  // The command line tells the console that it starts where Node is.
  const node = process.versions.electron ? !isPackaged && process.env.TAPSCOPE_NODE : process.execPath;
  if (node) return { command: node, args: [installedPath('scripts', 'tapscope.mjs')] };
  // An AppImage runs from a folder that is gone when it ends.
  const command = (isPackaged && process.env.APPIMAGE) || process.execPath;
  return { command, args: [...(isPackaged ? [] : [installedPath()]), ...sandboxSwitches(), '--'] };
}

function format(host: McpHost, entry: McpEntry): string {
  if (host === 'vscode')
    return JSON.stringify({ servers: { tapscope: { type: 'stdio', ...entry } } }, null, 2);
  if (host !== 'codex') return JSON.stringify({ mcpServers: { tapscope: entry } }, null, 2);
  // A string or a list of strings is written in TOML as in JSON.
  const table = (name: string, fields: object): string =>
    `[${name}]${Object.entries(fields)
      .map(([key, value]) => `\n${key} = ${JSON.stringify(value)}`)
      .join('')}`;
  const { env = {}, ...own } = entry;
  return `${table('mcp_servers.tapscope', own)}\n\n${table('mcp_servers.tapscope.env', env)}`;
}

/** What the server needs of this environment, which hosts do not pass on. Keys are never among it. */
function variables(home: string, context: CommandContext): Record<string, string> {
  const { env } = context;
  return {
    // Without it a server could take another folder for the default, and miss the console.
    TAPSCOPE_HOME: home,
    ...(env.TAPSCOPE_FLOWS && { TAPSCOPE_FLOWS: context.path(env.TAPSCOPE_FLOWS) }),
    ...(env.ADB_SERVER_SOCKET && { ADB_SERVER_SOCKET: env.ADB_SERVER_SOCKET }),
    ...(env.ELECTRON_DISABLE_SANDBOX && { ELECTRON_DISABLE_SANDBOX: '1' }),
  };
}

export function createMcpConfigCommand({ home }: { home: string }): Command {
  return implement(mcpConfig, ({ host, tools }, context) => {
    const { command, args } = launcher();
    const device = context.surface === 'cli' && context.device ? ['--device', context.device] : [];
    const entry = {
      command,
      args: [...args, 'mcp', '--tools', tools, ...device],
      env: variables(home, context),
    };
    return { ...entry, file: mcpHosts[host].file, text: format(host, entry) };
  });
}
