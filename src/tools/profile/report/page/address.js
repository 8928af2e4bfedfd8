// The chosen region is kept in the address, so that links, reloading and the Back button keep it.

function regionInAddress() {
  const name = new URLSearchParams(location.hash.slice(1)).get("region");
  return regionNames.includes(name) ? name : null;
}

// Calls `draw` now, and whenever another region is chosen.
function followRegionChoice(draw) {
  // Without autocomplete, a browser that returns to the page does not put an older choice back.
  const select = html("select", { autocomplete: "off" },
                      ...["the whole run", ...regionNames].map((name) => html("option", {}, name)));
  if (regionNames.length) byId("region").replaceChildren(html("label", {}, "Show ", select));
  select.onchange = () => {
    const region = regionNames[select.selectedIndex - 1];
    location.hash = region === undefined ? "whole-run" : new URLSearchParams({ region });
  };
  function follow() {
    view.region = regionInAddress();
    select.selectedIndex = regionNames.indexOf(view.region) + 1;
    draw();
  }
  addEventListener("hashchange", follow);
  follow();
}
