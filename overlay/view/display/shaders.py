"""GLSL. Colours are premultiplied by alpha throughout, which is what desktops expect of a window."""

from overlay.frame import Pose
from overlay.view.field import poses

_POSING = f"""
uniform sampler2D postures;
uniform ivec4 rigged;  // two ranges of quads; the others have no rig
uniform int posed_ms;  // since the picture was composed
// The fields of a Rig, four at a time.
in vec4 rig_place;
in vec4 rig_time;
in vec4 rig_extra;

vec2 turned(vec2 v, float angle) {{
    return v * cos(angle) + vec2(-v.y, v.x) * sin(angle);
}}

void pose(inout vec2 start, inout vec2 right, inout vec2 below, inout vec2 cell, inout float opacity) {{
    int quad = gl_InstanceID;
    if (!(rigged.x <= quad && quad < rigged.y || rigged.z <= quad && quad < rigged.w)) return;
    int part = int(rig_place.x);
    if (part == {poses.STILL}) return;
    vec2 pivot = rig_place.yz;
    float scale = abs(rig_place.w), facing = sign(rig_place.w);
    int doing = int(rig_time.x), clock = int(rig_time.z) + posed_ms;
    int age = doing == {Pose.WORK.value} ? clock % {poses.TOOL_STROKE_MS} : int(rig_time.y) + posed_ms;
    ivec2 at = ivec2(clamp(age, 0, {poses.FALL_MS}) / {poses.STEP_MS} * 2, doing);
    vec4 first = texelFetch(postures, at, 0), second = texelFetch(postures, at + ivec2(1, 0), 0);
    float lunge = first.x, hop = first.y, stretch = first.z, topple = first.w;
    float fade = second.x, swing = second.y, hand_lift = second.z;

    if (doing == {Pose.IDLE.value} && clock / {poses.BREATH_MS} % 2 == 1) stretch -= 0.04;
    if (rig_time.w > 0.0 && clock / {poses.STRIDE_MS} % 2 == 1) {{
        hop += 1.0;
        cell = rig_extra.xy;
    }}
    vec2 reach = start - pivot;
    float angle = 0.0;
    pivot += scale * vec2(facing * lunge, rig_extra.z * (stretch - 1.0) - hop);
    if (part == {poses.BODY}) {{
        reach.y *= stretch;
        below *= stretch;
        angle = topple * facing;
        opacity *= fade;
    }} else if (part == {poses.HELD}) {{
        pivot.y -= scale * stretch * hand_lift;
        angle = rig_extra.w * swing * facing;
    }}
    if (angle != 0.0) {{
        reach = turned(reach, angle);
        right = turned(right, angle);
        below = turned(below, angle);
    }}
    start = pivot + reach;
}}
"""

_PLACING = """
uniform vec2 size_px;
uniform float left_px;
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
    vec2 start = corner, right = across, below = down, cell = source.xy;
    v_colour = colour;
    v_wash = wash;
    pose(start, right, below, cell, v_colour.a);
    start = (start + drift * age_s) * pixels_per_point + vec2(left_px, 0.0);
    // A picture starts on a whole pixel to stay crisp. Boxes do not, or neighbours would leave seams.
    if (source.z > 1.0) start = floor(start + 0.5);
    vec2 pixel = start + (right * unit.x + below * unit.y) * pixels_per_point;
    gl_Position = vec4((pixel / size_px * 2.0 - 1.0) * vec2(1.0, -1.0), 0.0, 1.0);
    texel = (cell + source.zw * unit) * (source.y < text_top ? art_density : 1.0);
}
"""

# For quads alone, and for quads with their rigs.
QUAD_VERTEX = "#version 330\n#define pose(start, right, below, cell, opacity)\n" + _PLACING
RIGGED_VERTEX = "#version 330\n" + _POSING + _PLACING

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
