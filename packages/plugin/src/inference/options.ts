/** The options of the plugin's entry in nx.json. */
export interface RalphPluginOptions {
  /** Default: `ralph-doctor`. */
  doctorTargetName?: string;
  /** Default: `ralph-plan`. */
  planTargetName?: string;
  /** Default: `ralph-build`. */
  buildTargetName?: string;
  /** Default: `ralph-control`. */
  controlTargetName?: string;
  /** Default: `ralph-review`. */
  reviewTargetName?: string;
  /** Default: `ralph-verify`. */
  verifyTargetName?: string;
  /** Default: `ralph-sync`. */
  syncTargetName?: string;
  /** Default: `ralph-status`. */
  statusTargetName?: string;
}
