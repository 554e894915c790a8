import type { Call } from '../shell/tool';

const LEVELS = ['VERBOSE', 'DEBUG', 'INFO', 'WARN', 'ERROR'] as const;
type Level = (typeof LEVELS)[number];

/** One running server: its process, its `key=value` options and its log. */
export class Session {
  readonly call: Call;
  readonly options: Map<string, string>;

  constructor(call: Call, pairs: string[]) {
    this.call = call;
    this.options = new Map(
      pairs.map((pair) => [pair.split('=')[0] ?? '', pair.slice(pair.indexOf('=') + 1)]),
    );
  }

  get displayId(): number {
    return this.number('display_id', 0);
  }

  flag(name: string, fallback: boolean): boolean {
    return (this.options.get(name) ?? String(fallback)) === 'true';
  }

  number(name: string, fallback: number): number {
    return Number(this.options.get(name) ?? fallback);
  }

  sends(part: 'dummy_byte' | 'device_meta' | 'codec_meta' | 'frame_meta'): boolean {
    return this.flag(`send_${part}`, !this.flag('raw_stream', false));
  }

  async log(level: Level, message: string): Promise<void> {
    const least = (this.options.get('log_level') ?? 'debug').toUpperCase() as Level;
    if (LEVELS.indexOf(level) < LEVELS.indexOf(least)) return;
    await this.call[level === 'WARN' || level === 'ERROR' ? 'err' : 'out'](`[server] ${level}: ${message}\n`);
  }
}
