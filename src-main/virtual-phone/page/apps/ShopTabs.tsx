import { ShoppingCart, Store, Tag, User } from 'lucide-react';
import type { ReactElement } from 'react';
import { openAlone, state, top } from '../store';
import { Icon, Text, View } from '../views';

const TABS = [
  ['Catalog', Store, 'CatalogActivity'],
  ['Deals', Tag, 'DealsActivity'],
  ['Cart', ShoppingCart, 'CartActivity'],
  ['Account', User, 'AccountActivity'],
] as const;

export function ShopTabs(): ReactElement {
  return (
    <View id="tabs" className="tabs">
      {TABS.map(([label, icon, activity]) => (
        <View
          key={label}
          type="FrameLayout"
          id={`tab_${label.toLowerCase()}`}
          flags={{ selected: top() === activity }}
          onClick={() => openAlone(activity, label === 'Catalog' ? [] : ['CatalogActivity'])}
        >
          <Icon of={icon} />
          <Text>{label}</Text>
          {label === 'Cart' && state.shop.cart.length > 0 && (
            <Text id="cart_count" className="count">
              {String(state.shop.cart.length)}
            </Text>
          )}
        </View>
      ))}
    </View>
  );
}
