import { Keyboard, Presentation, Search, Settings } from 'lucide-react';
import type { ReactNode } from 'react';
import logo from '../../resources/icon.svg';
import { IconButton } from '../ui';
import { formatShortcut } from './shortcuts';
import { openSettings, useWorkspace } from './workspace';

export function TitleBar(): ReactNode {
  return (
    <header className="title-bar">
      <h1>
        <img src={logo} alt="" />
        Tapscope
      </h1>
      <button
        type="button"
        className="title-search"
        onClick={() => useWorkspace.setState({ dialog: { name: 'palette' } })}
      >
        <Search size={13} aria-hidden />
        <span className="grow">Search commands</span>
        <kbd>{formatShortcut('Mod+K')}</kbd>
      </button>
      <div className="row">
        <IconButton
          icon={Presentation}
          label="Presentation mode"
          onClick={() => useWorkspace.setState({ presentation: true })}
        />
        <IconButton
          icon={Keyboard}
          label="Shortcuts"
          onClick={() => useWorkspace.setState({ dialog: { name: 'shortcuts' } })}
        />
        <IconButton icon={Settings} label="Settings" onClick={() => openSettings()} />
      </div>
    </header>
  );
}
