// The page loads plotly.js before its own modules.
declare const Plotly: any;
