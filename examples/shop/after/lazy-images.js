// Meant to save bandwidth. But the browser now learns of the hero only once this has run.
import { whenVisible } from './when-visible.js';

for (const image of document.querySelectorAll('img[data-src]')) {
  whenVisible(image, () => {
    image.src = image.dataset.src;
  });
}
