import { Color, SRGBColorSpace } from "three";

export const stairsColor = "#ffb454";
export const linkColor = "#ff6ad5";
export const alarmColor = "#ff5a5f";

const distinct = ["#4d9fff", "#2fc9a7", "#a98bff", "#8fd14f", "#f07fae", "#3cc8eb", "#d9cf5a", "#e58468"];

/** Neighbouring numbers differ clearly, however many there are. */
export function getCategoryColor(index: number): Color {
    return index < distinct.length
        ? new Color(distinct[index])
        : new Color().setHSL((index * 0.381966) % 1, 0.6, 0.6, SRGBColorSpace);
}

const heatStops = ["#fde74c", "#ff9440", "#e0457b", "#7a34b8", "#2b2f8f"];
const heatColors = heatStops.map((stop) => new Color(stop));
export const heatGradient = `linear-gradient(to right, ${heatStops.join()})`;

/** Bright at 0, dark at 1. */
export function getHeatColor(fraction: number, result: Color): Color {
    const at = Math.min(Math.max(fraction, 0), 0.9999) * (heatColors.length - 1);
    return result.lerpColors(heatColors[Math.floor(at)], heatColors[Math.floor(at) + 1], at % 1);
}
