# Works out photos.expected.json, with R's own colour conversions and the papers' formulas.
#
#     Rscript tests/references/photos.R .venv/lib/python3*/site-packages/skimage/data
#
# The photos come with scikit-image. Each is cut to its top left 400 × 200 pixels, which no
# feature scales down.

# Matković et al. (2005).
global_contrast_factor <- function(luma) {
  light <- luma^2.2
  local <- sapply(c(1, 2, 4, 8, 16, 25, 50, 100, 200), function(size) {
    blocks <- list((row(light) - 1) %/% size, (col(light) - 1) %/% size)
    l <- 100 * sqrt(tapply(light, blocks, mean))
    padded <- rbind(NA, cbind(NA, l, NA), NA)
    y <- seq_len(nrow(l)) + 1
    x <- seq_len(ncol(l)) + 1
    around <- cbind(c(padded[y - 1, x]), c(padded[y + 1, x]), c(padded[y, x - 1]), c(padded[y, x + 1]))
    mean(rowMeans(abs(around - c(l)), na.rm = TRUE))
  })
  i <- 1:9
  sum(((-0.406385 * i / 9 + 0.334573) * i / 9 + 0.0877526) * local)
}

# Crété et al. (2007), down the columns.
blur <- function(grey) {
  rows <- seq_len(nrow(grey))
  blurred <- Reduce(`+`, lapply(-4:4, function(k) grey[pmin(pmax(rows + k, 1), nrow(grey)), ])) / 9
  steps <- abs(diff(grey))
  1 - sum(pmax(0, steps - abs(diff(blurred)))) / sum(steps)
}

population_variance <- function(x) mean((x - mean(x))^2)

features <- function(file) {
  photo <- png::readPNG(file)[1:200, 1:400, ]
  rgb <- matrix(photo, ncol = 3)
  luma <- matrix(rgb %*% c(0.299, 0.587, 0.114), nrow = 200)
  grey <- round(255 * luma)
  shares <- table(grey) / length(grey)
  rg <- 255 * (rgb[, 1] - rgb[, 2])
  yb <- 255 * ((rgb[, 1] + rgb[, 2]) / 2 - rgb[, 3])
  lab <- convertColor(rgb, "sRGB", "Lab")
  mirrored <- convertColor(matrix(photo[, 400:1, ], ncol = 3), "sRGB", "Lab")
  list(
    colourfulness = sqrt(population_variance(rg) + population_variance(yb)) +
      0.3 * sqrt(mean(rg)^2 + mean(yb)^2),
    contrast = global_contrast_factor(luma),
    brightness = mean(luma),
    rms_contrast = sqrt(population_variance(luma)),
    saturation = mean(rgb2hsv(t(rgb), maxColorValue = 1)["s", ]),
    entropy = -sum(shares * log2(shares)),
    sharpness = 1 - max(blur(grey), blur(t(grey))),
    symmetry = sum(diag(var((lab + mirrored) / 2))) / sum(diag(var(lab))),
    colour_cast = sqrt(sum(colMeans(lab)[2:3]^2)),
    clipped_shadows = mean(grey <= 2),
    clipped_highlights = mean(grey >= 253)
  )
}

names <- c("astronaut", "chelsea", "coffee")
photos <- lapply(file.path(commandArgs(TRUE), paste0(names, ".png")), features)
values <- list(tool = R.version.string, photos = setNames(photos, names))
jsonlite::write_json(
  values, "tests/references/photos.expected.json", auto_unbox = TRUE, digits = 7, pretty = TRUE
)
