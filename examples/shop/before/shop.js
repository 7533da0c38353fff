const basket = document.querySelector('#basket');
const make = (tag, textContent) => Object.assign(document.createElement(tag), { textContent });

for (const { name, notes, price } of await (await fetch('teas.json')).json()) {
  const card = make('li');
  const button = make('button', `Add for €${price}`);
  button.onclick = () => basket.value++;
  card.append(make('h2', name), make('p', notes), button);
  document.querySelector('#teas').append(card);
}
