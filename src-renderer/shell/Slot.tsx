import { Component, type ReactNode } from 'react';
import { Button, ErrorNotice } from '../ui';
import { useFeatures, type Feature } from './feature';

/** A pane that fails to draw must not take the video, or Stop, with it. */
export class Contained extends Component<{ children: ReactNode }, { error: unknown }> {
  override state = { error: null };

  static getDerivedStateFromError(error: unknown): { error: unknown } {
    return { error };
  }

  override render(): ReactNode {
    const { error } = this.state;
    if (error === null) return this.props.children;
    return (
      <ErrorNotice error={error}>
        <Button onClick={() => this.setState({ error: null })}>Show again</Button>
      </ErrorNotice>
    );
  }
}

type SlotName = Exclude<
  Extract<keyof Feature, Capitalize<string>>,
  'Layer' | 'PresentedLayer' | 'RunActions'
>;

/** What every feature puts in one place of the window. */
export function Slot({ name }: { name: SlotName }): ReactNode {
  return useFeatures()
    .flatMap((feature) => feature[name] ?? [])
    .map((Part, index) => (
      <Contained key={index}>
        <Part />
      </Contained>
    ));
}
