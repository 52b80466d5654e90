import { createContext, type ReactNode, use, useState } from "react";

import type { Order } from "../queries";
import { OutcomeDialog } from "./outcome-dialog";
import { QuoteDialog } from "./quote-dialog";
import { TermsDialog, type Wish } from "./terms-dialog";

const Begin = createContext<(wish: Wish) => void>(() => undefined);

/** Begins an order, from anywhere inside `Ordering`. */
export const useOrdering = () => use(Begin);

/** Each order takes three steps: its terms, its total, and its outcome. */
export function Ordering({ children }: { children: ReactNode }) {
  const [wish, setWish] = useState<Wish | null>(null);
  const [quote, setQuote] = useState<Order | null>(null);
  const [placed, setPlaced] = useState<Order | null>(null);
  return (
    <Begin value={setWish}>
      {children}
      {wish && <TermsDialog wish={wish} onQuoted={setQuote} onClose={() => setWish(null)} />}
      {quote && !wish && (
        <QuoteDialog quote={quote} onPlaced={setPlaced} onClose={() => setQuote(null)} />
      )}
      {placed && !quote && <OutcomeDialog placed={placed} onClose={() => setPlaced(null)} />}
    </Begin>
  );
}
