import {
  Armchair,
  Backpack,
  Bike,
  Camera,
  Coffee,
  Glasses,
  Headphones,
  Lamp,
  type LucideIcon,
  Speaker,
  Tent,
  Umbrella,
  Watch,
} from 'lucide-react';

export interface Product {
  name: string;
  price: number;
  icon: LucideIcon;
  hue: number;
}

const KINDS = Object.entries({
  Headphones,
  Backpack,
  Mug: Coffee,
  Lamp,
  Watch,
  Camera,
  Speaker,
  Glasses,
  Umbrella,
  Tent,
  Armchair,
  Bike,
});

export const PRODUCTS: Product[] = ['Alpine', 'Coastal', 'Nordic', 'Urban', 'Zen'].flatMap(
  (line, lineIndex) =>
    KINDS.map(([kind, icon], index) => ({
      name: `${line} ${kind}`,
      price: 19 + ((index * 37 + lineIndex * 11 + 60) % 140),
      icon,
      hue: (index * 67 + lineIndex * 29 + 260) % 360,
    })),
);

export function productsNamed(names: string[]): Product[] {
  return names.flatMap((name) => PRODUCTS.filter((product) => product.name === name));
}

export function total(products: Product[]): string {
  return `$${products.reduce((sum, product) => sum + product.price, 0).toFixed(2)}`;
}
