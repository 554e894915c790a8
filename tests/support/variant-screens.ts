import type { StagedElement, StagedScreen } from './virtual-phone';

const both = (text: string, fr: string, more: StagedElement = {}): StagedElement => ({
  text,
  ...more,
  under: { fr: { text: fr }, ...more.under },
});

/** It scrolls, its boxes grow with their text, and all of it is translated. */
export const soundScreen: StagedScreen = {
  elements: [
    both('Your order', 'Votre commande', { id: 'title' }),
    {
      id: 'lines',
      scrollable: true,
      children: Array.from({ length: 12 }, (_, index) => both(`Parcel ${index + 1}`, `Colis ${index + 1}`)),
    },
    {
      row: true,
      children: [both('Back', 'Retour', { clickable: true }), both('Send', 'Envoyer', { clickable: true })],
    },
  ],
};

/** One fault of each kind. */
export const faultyScreen: StagedScreen = {
  elements: [
    both('Your order', 'Votre commande', { id: 'title' }),
    both('Help', 'Aide', { id: 'help', under: { dark: null } }),
    both('Shipping today', 'Envoi ce jour', { id: 'shipping', height: 22 }),
    both('Small print', 'Petites lignes', { id: 'print', fixedText: true }),
    { text: 'Gift wrapping', id: 'gift' },
    both('Total', 'Somme', { id: 'total', height: 80 }),
    both('Send', 'Envoyer', { id: 'send', clickable: true }),
    both('Offer', 'Offre', {
      id: 'offer',
      bounds: [700, 1900, 1000, 2040],
      under: { fr: { text: 'Offre', bounds: [700, 110, 1000, 250] } },
    }),
  ],
};
