import { Check, ShoppingCart, Trash2 } from 'lucide-react';
import type { ReactElement } from 'react';
import { open, openAlone, state, toast } from '../store';
import { Button, Field, Icon, List, Row, Text, Toolbar, View } from '../views';
import { type Product, PRODUCTS, productsNamed, total } from './products';
import { ShopTabs } from './ShopTabs';

function addToCart({ name }: Product): void {
  state.shop.cart.push(name);
  toast('Added to cart');
}

function pay(): void {
  state.shop.orders.push(state.shop.cart.splice(0));
  openAlone('OrderActivity', ['CatalogActivity']);
}

const describe = (product: Product): Parameters<typeof Row>[0] => ({
  title: product.name,
  summary: total([product]),
  icon: product.icon,
  hue: product.hue,
  className: 'product',
});

export function CatalogActivity(): ReactElement {
  const query = (state.fields.search ?? '').trim().toLowerCase();
  const found = PRODUCTS.filter((product) => product.name.toLowerCase().includes(query));
  return (
    <>
      <Toolbar title="Discover" />
      <View id="header" className="form">
        <Field id="search" hint="Search" className="pill" />
      </View>
      <List id="products">
        {found.map((product) => (
          <Row
            key={product.name}
            id="product"
            {...describe(product)}
            onClick={() => open('ProductActivity', product.name)}
            onLongClick={() => toast('Saved to favourites')}
          >
            <Button
              id="add"
              desc={`Add ${product.name}`}
              className="tonal"
              onClick={() => addToCart(product)}
            >
              Add
            </Button>
          </Row>
        ))}
        <Text id="footer" className="section">
          {found.length > 0 ? 'End of list' : 'Nothing found'}
        </Text>
      </List>
      <ShopTabs />
    </>
  );
}

export function ProductActivity(): ReactElement {
  const product = productsNamed([state.extra, 'Alpine Headphones'])[0];
  return (
    <>
      <Toolbar title="Details" up />
      {product && (
        <View className="centred" hue={product.hue}>
          <Icon of={product.icon} className="tile hero" />
          <Text id="product_name" className="headline">
            {product.name}
          </Text>
          <Text id="price">{total([product])}</Text>
          <Button id="add_to_cart" onClick={() => addToCart(product)}>
            Add to cart
          </Button>
        </View>
      )}
      <ShopTabs />
    </>
  );
}

export function CartActivity(): ReactElement {
  const products = productsNamed(state.shop.cart);
  return (
    <>
      <Toolbar title="Your basket" />
      {products.length === 0 ? (
        <View className="centred">
          <Icon of={ShoppingCart} className="tile hero" />
          <Text id="empty">Nothing here yet</Text>
        </View>
      ) : (
        <List id="cart_items">
          {products.map((product, index) => (
            <Row key={index} id="cart_item" {...describe(product)}>
              <Icon
                of={Trash2}
                id="remove"
                desc={`Remove ${product.name}`}
                onClick={() => state.shop.cart.splice(index, 1)}
              />
            </Row>
          ))}
        </List>
      )}
      <View className="actions padded">
        <Text id="total" className="grow">{`Total ${total(products)}`}</Text>
        <Button
          id="checkout"
          flags={{ enabled: products.length > 0 }}
          onClick={() => open('CheckoutActivity')}
        >
          Checkout
        </Button>
      </View>
      <ShopTabs />
    </>
  );
}

export function CheckoutActivity(): ReactElement {
  return (
    <>
      <Toolbar title="Review order" up />
      <List id="checkout_form">
        <View className="form">
          <Field id="address" hint="Address" />
        </View>
        <View className="card">
          <Row title="Card" summary="Ending in 4242" />
          <Row id="total" title="Total" summary={total(productsNamed(state.shop.cart))} />
        </View>
      </List>
      <View className="form">
        <Button id="pay" onClick={pay}>
          Pay
        </Button>
      </View>
    </>
  );
}

export function OrderActivity(): ReactElement {
  return (
    <View className="centred" hue={150}>
      <Icon of={Check} className="tile hero" />
      <Text id="confirmation" className="headline">
        Order placed
      </Text>
      <Text id="order_number" className="muted">{`Number ${1000 + state.shop.orders.length}`}</Text>
      <Button id="continue_shopping" onClick={() => openAlone('CatalogActivity')}>
        Continue shopping
      </Button>
    </View>
  );
}
