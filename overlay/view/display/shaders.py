"""GLSL. Colours are premultiplied by alpha throughout, which is what desktops expect of a window."""

QUAD_VERTEX = """
#version 330
uniform vec2 size_px;
uniform float pixels_per_point;
uniform float art_density;
uniform float text_top;
uniform float age_s;
in vec2 unit;
in vec2 corner;
in vec2 across;
in vec2 down;
in vec4 source;
in vec4 colour;
in vec4 wash;
in vec2 drift;
out vec2 texel;
flat out vec4 v_colour;
flat out vec4 v_wash;

void main() {
    vec2 start = (corner + drift * age_s) * pixels_per_point;
    // A picture starts on a whole pixel to stay crisp. Boxes do not, or neighbours would leave seams.
    if (source.z > 1.0) start = floor(start + 0.5);
    vec2 pixel = start + (across * unit.x + down * unit.y) * pixels_per_point;
    gl_Position = vec4((pixel / size_px * 2.0 - 1.0) * vec2(1.0, -1.0), 0.0, 1.0);
    texel = (source.xy + source.zw * unit) * (source.y < text_top ? art_density : 1.0);
    v_colour = colour;
    v_wash = wash;
}
"""

QUAD_FRAGMENT = """
#version 330
uniform sampler2D atlas;
in vec2 texel;
flat in vec4 v_colour;
flat in vec4 v_wash;
out vec4 result;

void main() {
    // Blend only across the seam between two texels: pixel art stays sharp and even at any scale.
    vec2 seam = floor(texel + 0.5);
    vec2 at = seam + clamp((texel - seam) / clamp(fwidth(texel), 1e-4, 1.0), -0.5, 0.5);
    vec4 art = texture(atlas, at / vec2(textureSize(atlas, 0)));
    float light = dot(art.rgb, vec3(0.299, 0.587, 0.114));
    vec3 washed = mix(art.rgb, min(v_wash.rgb * light * 1.7, art.a), v_wash.a);
    result = vec4(washed * v_colour.rgb, art.a) * v_colour.a;
}
"""

KEY_VERTEX = """
#version 330
in vec2 unit;

void main() {
    gl_Position = vec4(unit * 2.0 - 1.0, 0.0, 1.0);
}
"""

KEY_FRAGMENT = """
#version 330
uniform sampler2D picture;
uniform vec3 key;
out vec4 result;

const vec3 LUMA = vec3(0.299, 0.587, 0.114);
const float HUE_CLEARANCE = 0.75;
const float CLEARANCE = 0.45;

vec2 chroma(vec3 colour) {
    return (colour.br - dot(colour, LUMA)) * vec2(0.564, 0.713);
}

void main() {
    vec4 drawn = texelFetch(picture, ivec2(gl_FragCoord.xy), 0);
    // A pixel is all key or no key, so no edge is left with a fringe.
    if (drawn.a < 0.55) {
        result = vec4(key, 1.0);
        return;
    }
    vec3 colour = drawn.rgb / drawn.a;
    // A chroma key ignores brightness, so grey whatever leans too far towards its hue.
    vec2 hue = chroma(key);
    float lean = dot(chroma(colour), hue) / max(dot(hue, hue), 0.01);
    colour = mix(vec3(dot(colour, LUMA)), colour, (1.0 - HUE_CLEARANCE) / max(lean, 1.0 - HUE_CLEARANCE));
    // A colour key does not, so move what is still close towards black or white.
    vec3 refuge = vec3(key.r + key.g + key.b > 1.5 ? 0.0 : 1.0);
    for (int i = 0; i < 10 && distance(colour, key) < CLEARANCE; i++) {
        colour = mix(colour, refuge, 0.15);
    }
    result = vec4(colour, 1.0);
}
"""
