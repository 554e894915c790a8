import { Bug, Gift, LogOut, MessageCircle, ShoppingBag, Tag, Truck, User, UserX, X } from 'lucide-react';
import type { ReactElement } from 'react';
import { SHOP } from '../../apps';
import { ask, open, openAlone, state, toast } from '../store';
import { system } from '../system';
import { Button, Field, Icon, List, Row, Text, Toolbar, View } from '../views';
import { ShopTabs } from './ShopTabs';

function signIn(): void {
  const { email = '', password = '' } = state.fields;
  if (!email.includes('@')) state.signInError = 'Enter a valid address';
  else if (password.length < 4 || password === 'wrong') state.signInError = 'Wrong password';
  else {
    state.signInError = '';
    state.shop.signedInAs = email;
    openAlone('CatalogActivity');
  }
}

function signOut(): void {
  state.shop.signedInAs = null;
  delete state.fields.password;
  openAlone('SignInActivity');
}

function askToDelete(): void {
  const message = 'Your orders and favourites will be lost.';
  ask({ title: 'Delete your account?', message, confirm: 'Delete', onConfirm: signOut });
}

export function SignInActivity(): ReactElement {
  return (
    <List id="sign_in_form">
      <View className="form narrow">
        <Icon of={ShoppingBag} className="tile logo" />
        <Text id="welcome" className="headline">
          Welcome back
        </Text>
        <Field id="email" hint="Email" />
        <Field id="password" hint="Password" password onSubmit={signIn} />
        {state.signInError && (
          <Text id="error" className="error">
            {state.signInError}
          </Text>
        )}
        <Button id="sign_in" onClick={signIn}>
          Sign in
        </Button>
        <Button id="guest" className="plain" onClick={() => openAlone('CatalogActivity')}>
          Continue as guest
        </Button>
      </View>
    </List>
  );
}

/** The things that trip up automation: equal labels, covered, disabled, tiny and unlabelled controls. */
export function DealsActivity(): ReactElement {
  return (
    <>
      <Toolbar title="This week" />
      <List id="deals">
        <View className="card">
          {['10% off audio', '20% off outdoors'].map((deal, index) => (
            <Row key={deal} title={deal} icon={Tag} hue={150 + index * 150}>
              <Button id="claim" className="tonal" onClick={() => toast(`Claimed ${deal}`)}>
                Claim
              </Button>
            </Row>
          ))}
          <Row title="Mystery box" icon={Gift} hue={80}>
            <Button id="sold_out" flags={{ enabled: false }} onClick={() => toast('Sold out')}>
              Sold out
            </Button>
          </Row>
        </View>
        <View type="FrameLayout" className="layers">
          <Button id="hidden_offer" onClick={() => toast('Hidden offer')}>
            Hidden offer
          </Button>
          <Button id="banner" className="banner" onClick={() => toast('You won a sticker')}>
            Spin to win
          </Button>
          <Icon of={X} id="dismiss" className="tiny" onClick={() => toast('Maybe later')} />
        </View>
        <View type="FrameLayout" className="layers">
          <Button id="free_shipping" className="tonal leading" onClick={() => toast('Shipping is free')}>
            Free shipping
          </Button>
          <Icon
            of={MessageCircle}
            id="chat"
            desc="Chat"
            className="floating"
            onClick={() => toast('Chat is closed')}
          />
        </View>
      </List>
      <ShopTabs />
    </>
  );
}

export function AccountActivity(): ReactElement {
  return (
    <>
      <Toolbar title="Profile" />
      <List id="account_list">
        <View className="card">
          <Row
            id="user"
            title={state.shop.signedInAs ?? 'Guest'}
            summary={`Orders: ${state.shop.orders.length}`}
            icon={User}
          />
        </View>
        <View className="card">
          <Row
            id="track_order"
            title="Track order"
            icon={Truck}
            hue={230}
            onClick={() => open('TrackingActivity')}
          />
          <Row
            id="crash"
            title="Crash the app"
            icon={Bug}
            hue={330}
            onClick={() => void system().crash(SHOP)}
          />
          <Row id="sign_out" title="Sign out" icon={LogOut} hue={150} onClick={signOut} />
          <Row id="delete_account" title="Delete account" icon={UserX} hue={25} onClick={askToDelete} />
        </View>
      </List>
      <ShopTabs />
    </>
  );
}

export function TrackingActivity(): ReactElement {
  return (
    <>
      <Toolbar title="Tracking" up />
      <View className="centred">
        <View type="ProgressBar" id="spinner" className="spinner" />
        <Text className="muted">Finding your parcel…</Text>
      </View>
    </>
  );
}
