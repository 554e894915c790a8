import type { ReactElement } from 'react';
import { Toolbar } from '../views';
import { WebView } from '../web-view';

export function TicketsActivity(): ReactElement {
  return (
    <>
      <Toolbar title="Tickets" up />
      <WebView id="page" url="https://tickets.example/" />
    </>
  );
}
