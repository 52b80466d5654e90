/** So many labels, with these spread evenly over them. Those that find no point are left out. */
export function spread(labels: readonly string[], length: number) {
  const step = (labels.length - 1) / (length - 1);
  return Array.from({ length }, (_, index) => {
    const place = index * step;
    return Math.abs(place - Math.round(place)) < 1e-9 ? (labels[Math.round(place)] ?? "") : "";
  });
}

/** Words for every point mean something else on another number of points, so then the ends stay. */
export const fitted = (labels: readonly string[], points: number) =>
  spread(labels, labels.length === points ? points : 2);
