/** What Chromium takes from the command line, and what it writes to standard error. */
import { TapscopeError } from '@shared/errors';

export function isChromiumSwitch(word: string): boolean {
  return /^--(no-sandbox|log-level|inspect(-[\w-]+)?|(remote-debugging|ozone|force|enable|disable)-[\w-]+|user-data-dir)(=|$)/.test(
    word,
  );
}

/**
 * On Windows, Electron exits when an argument follows one that looks like a URL, as `localhost:5555` does,
 * unless `--` came first. So whoever starts it puts that before our own words, and this takes it out again.
 * https://github.com/electron/electron/blob/main/shell/app/command_line_args.cc
 */
export function withoutSeparator(args: string[]): string[] {
  const first = args.findIndex((word) => !isChromiumSwitch(word));
  return args[first] === '--' ? args.toSpliced(first, 1) : args;
}

/** Lines of Chromium's log, and of the system libraries that it loads: D-Bus, GTK, graphics drivers and fonts. */
export function isChromiumChatter(line: string): boolean {
  return /^(\[[\d:/.]+:(INFO|WARNING|ERROR|VERBOSE\d*):|\(\S+:\d+\): \S+-(WARNING|CRITICAL) |Gtk-Message|libva |MESA|Fontconfig |[\d-]+ [\d:.]+ \S+\[\d+:\w+\] |\s*$)/.test(
    line,
  );
}

/** Ubuntu 24.04 denies user namespaces, and Chromium then needs its helper to belong to root. */
export function sandboxProblem(stderr: string, helper: string): TapscopeError | null {
  if (!/SUID sandbox helper|No usable sandbox|zygote_host_impl_linux/.test(stderr)) return null;
  return new TapscopeError('not-installed', "This system does not let Chromium's sandbox start.", {
    cure:
      `Run: sudo chown root '${helper}' && sudo chmod 4755 '${helper}'\n` +
      'Without sudo, set ELECTRON_DISABLE_SANDBOX=1 or add --no-sandbox, to run without the sandbox. ' +
      'Commands other than the console and `virtual` work as they are.',
  });
}
