import { createContext, type ReactNode, use, useState } from "react";

import type { Order } from "../queries";
import { OutcomeDialog } from "./outcome-dialog";
import { QuoteDialog } from "./quote-dialog";
import { TermsDialog, type OrderIntent } from "./terms-dialog";

const Begin = createContext<(intent: OrderIntent) => void>(() => undefined);

/** Begins an order, from anywhere inside `Ordering`. */
export const useOrdering = () => use(Begin);

/** Each order takes three steps: its terms, its total, and its outcome. */
export function Ordering({ children }: { children: ReactNode }) {
  const [intent, setIntent] = useState<OrderIntent | null>(null);
  const [quote, setQuote] = useState<Order | null>(null);
  const [placed, setPlaced] = useState<Order | null>(null);
  return (
    <Begin value={setIntent}>
      {children}
      {intent && (
        <TermsDialog intent={intent} onQuoted={setQuote} onClose={() => setIntent(null)} />
      )}
      {quote && !intent && (
        <QuoteDialog quote={quote} onPlaced={setPlaced} onClose={() => setQuote(null)} />
      )}
      {placed && !quote && <OutcomeDialog placed={placed} onClose={() => setPlaced(null)} />}
    </Begin>
  );
}
