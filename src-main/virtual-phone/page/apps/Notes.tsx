import { Lock } from 'lucide-react';
import type { ReactElement } from 'react';
import { state, toast } from '../store';
import { Button, Field, Icon, Text, Toolbar, View } from '../views';

export function NoteActivity(): ReactElement {
  return (
    <>
      <Toolbar title="Notes" />
      <View className="form grow">
        <Field id="title" hint="Title" />
        <Field id="note" hint="Note" className="multiline grow" />
        <View className="actions">
          <Text
            id="count"
            className="muted grow"
          >{`${Array.from(state.fields.note ?? '').length} characters`}</Text>
          <Button id="save" onClick={() => toast('Note saved')}>
            Save
          </Button>
        </View>
      </View>
    </>
  );
}

export function VaultActivity(): ReactElement {
  return (
    <View className="centred">
      <Icon of={Lock} className="tile hero" />
      <Text className="headline">Vault is locked</Text>
      <Field id="pin" hint="PIN" password />
      <Button id="unlock" onClick={() => toast('Wrong PIN')}>
        Unlock
      </Button>
    </View>
  );
}
