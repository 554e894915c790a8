import { Presentation, Search, Settings } from 'lucide-react';
import type { ReactNode } from 'react';
import logo from '../../resources/icon.svg';
import { formatShortcut } from '../shell/shortcuts';
import { Slot } from '../shell/Slot';
import { openDialog, openSettings, setPresenting } from '../shell/workspace';
import { Button, IconButton } from '../ui';

export function TitleBar(): ReactNode {
  return (
    <header className="row title-bar" data-pane>
      <h1>
        <img src={logo} alt="Tapscope" />
      </h1>
      <Slot name="TitleStart" />
      <div className="row title-indicators">
        <Slot name="Indicators" />
      </div>
      <Slot name="TitleEnd" />
      <Button variant="quiet" icon={Presentation} aria-label="Present" onClick={() => setPresenting(true)}>
        <span className="title-optional">Present</span>
      </Button>
      <button
        type="button"
        className="row title-field title-search"
        aria-label="Search commands"
        onClick={() => openDialog('palette')}
      >
        <Search size={13} aria-hidden />
        <span className="title-optional">Search</span>
        <kbd aria-hidden>{formatShortcut('Mod+K')}</kbd>
      </button>
      <IconButton icon={Settings} label="Settings" onClick={() => openSettings()} />
    </header>
  );
}
