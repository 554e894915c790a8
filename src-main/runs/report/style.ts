export const reportStyle = `
:root { color-scheme: light dark;
  --page: light-dark(#f5f6f8, #14161a); --card: light-dark(#fff, #1d2026); --line: light-dark(#dde0e6, #31363f);
  --text: light-dark(#1b1f27, #e4e7ec); --muted: light-dark(#5c6472, #9aa3b2); --good: light-dark(#17753a, #5fcf87);
  --bad: light-dark(#c0272d, #ff8585); --warn: light-dark(#8a5a00, #f0b95a); --link: light-dark(#1a5fd0, #82b1ff); }
* { box-sizing: border-box; }
body { margin: 0 auto; max-width: 1080px; padding: 32px 20px; background: var(--page); color: var(--text);
  font: 14px/1.5 system-ui, sans-serif; overflow-wrap: anywhere; }
h1 { font-size: 22px; margin: 0; } h2 { font-size: 18px; margin: 0; } h3 { font-size: 15px; margin: 0; }
p { margin: 4px 0; } a { color: var(--link); } section { margin-top: 32px; }
pre { font: 12px/1.45 ui-monospace, monospace; white-space: pre-wrap; margin: 6px 0; max-height: 420px; overflow: auto; }
table { border-collapse: collapse; width: 100%; }
th, td { text-align: left; padding: 5px 14px 5px 0; border-top: 1px solid var(--line); vertical-align: top; overflow-wrap: break-word; }
th { border: 0; color: var(--muted); font-weight: 500; }
summary { cursor: pointer; color: var(--muted); } details { margin-top: 4px; }
.card { background: var(--card); border: 1px solid var(--line); border-radius: 8px; padding: 14px 16px; margin-top: 10px; break-inside: avoid; }
.card.alarm { border-left: 4px solid var(--bad); }
.step { display: flex; flex-wrap: wrap; gap: 16px; } .step > div:first-child { flex: 1 1 320px; min-width: 0; }
.shots { display: flex; gap: 10px; align-items: start; max-width: 100%; }
figure { margin: 0; color: var(--muted); font-size: 12px; text-align: center; min-width: 0; }
figure svg { display: block; width: 170px; max-width: 100%; border-radius: 6px; outline: 1px solid var(--line); }
figure.wide svg { width: 300px; } figure:focus svg { width: 480px; } figure { cursor: zoom-in; }
.large figure svg { width: 320px; } .large figure.wide svg { width: 560px; } .large figure:focus svg { width: 560px; }
.tiles { display: flex; flex-wrap: wrap; gap: 0 10px; } .tile { min-width: 120px; } .tile b { display: block; font-size: 28px; line-height: 1.2; }
.overview td:not(:nth-child(2)) { white-space: nowrap; }
.versus { display: grid; grid-template-columns: 1fr 1fr; gap: 10px; margin: 12px 0; font-size: 16px; }
.versus > div { border: 1px solid var(--line); border-radius: 6px; padding: 8px 12px; } .versus p { margin: 0; }
.versus h4 { margin: 0; font-size: 12px; color: var(--muted); font-weight: 500; }
.fold { margin: 8px 0; } section + .defs + .run, .tiles + .defs + .run { margin-top: 32px; }
.run { margin: 0; padding: 7px 0; border-top: 1px solid var(--line); } .run > summary span:not(.badge) { float: right; }
.run h2 { display: inline; font-size: 14px; color: var(--text); }
.mark { fill: none; stroke: #ff2d78; stroke-width: 2px; vector-effect: non-scaling-stroke; }
circle.mark { fill: #ff2d7855; } .defs { position: absolute; width: 0; height: 0; }
.badge { font-size: 12px; font-weight: 600; border: 1px solid; border-radius: 99px; padding: 1px 9px; white-space: nowrap; vertical-align: middle; }
.muted { color: var(--muted); } .passed, .verified { color: var(--good); }
.failed, .interrupted, .unreadable { color: var(--bad); } .warning, .flaky, .stopped, .unverified { color: var(--warn); }
`;
