// Stands in for Twitch's helper script. A test calls `standIn` to play Twitch's part.

(() => {
  const listeners = {};
  window.standIn = {
    shareRequests: 0,
    authorize: (token) => listeners.authorized({ token }),
    show: (visible) => listeners.visibility(visible),
  };
  window.Twitch = {
    ext: {
      onAuthorized: (callback) => Object.assign(listeners, { authorized: callback }),
      onVisibilityChanged: (callback) => Object.assign(listeners, { visibility: callback }),
      actions: { requestIdShare: () => window.standIn.shareRequests++ },
    },
  };
})();
