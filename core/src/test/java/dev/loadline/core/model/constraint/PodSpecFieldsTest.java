package dev.loadline.core.model.constraint;

import static dev.loadline.core.placement.TestCluster.pod;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.loadline.core.placement.Ranking;
import dev.loadline.core.placement.TestCluster;
import io.fabric8.kubernetes.api.model.Affinity;
import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.ContainerPort;
import io.fabric8.kubernetes.api.model.NodeAffinity;
import io.fabric8.kubernetes.api.model.NodeSelectorTerm;
import io.fabric8.kubernetes.api.model.PodAffinity;
import io.fabric8.kubernetes.api.model.PodAffinityTerm;
import io.fabric8.kubernetes.api.model.PodAntiAffinity;
import io.fabric8.kubernetes.api.model.PodSecurityContext;
import io.fabric8.kubernetes.api.model.PodSpec;
import io.fabric8.kubernetes.api.model.ResourceRequirements;
import io.fabric8.kubernetes.api.model.SecurityContext;
import io.fabric8.kubernetes.api.model.Toleration;
import io.fabric8.kubernetes.api.model.TopologySpreadConstraint;
import io.fabric8.kubernetes.api.model.Volume;
import io.fabric8.kubernetes.api.model.VolumeMount;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Every field of a pod's spec is judged as the scheduler does, harmless since the scheduler ignores it, or unjudgeable.
 * A field that an update of the client brings was unjudgeable until then, and would now be ignored. So see what the
 * scheduler does with it, teach that to the readers or to {@link UnjudgeableSpec}, and mark it here.
 */
class PodSpecFieldsTest {
    private static final String TERMS =
            "preferredDuringSchedulingIgnoredDuringExecution requiredDuringSchedulingIgnoredDuringExecution";

    private final TestCluster scene = new TestCluster();

    /** Names are separated by white space. A field is unjudgeable if any of its values is. */
    record Marks(Class<?> type, String judged, String harmless, String unjudgeable) {}

    static List<Marks> marks() {
        return List.of(
                new Marks(PodSpec.class, """
                        activeDeadlineSeconds affinity containers hostNetwork initContainers nodeName nodeSelector overhead
                        preemptionPolicy priority priorityClassName resources schedulerName schedulingGates tolerations
                        topologySpreadConstraints volumes
                        """, """
                        automountServiceAccountToken dnsConfig dnsPolicy enableServiceLinks ephemeralContainers hostAliases
                        hostIPC hostPID hostname hostnameOverride imagePullSecrets os readinessGates restartPolicy
                        runtimeClassName securityContext serviceAccount serviceAccountName setHostnameAsFQDN
                        shareProcessNamespace subdomain terminationGracePeriodSeconds
                        """, "hostUsers resourceClaims"),
                new Marks(Container.class, "image ports resources restartPolicy", """
                        args command env envFrom imagePullPolicy lifecycle livenessProbe name readinessProbe resizePolicy
                        securityContext startupProbe stdin stdinOnce terminationMessagePath terminationMessagePolicy tty
                        volumeDevices volumeMounts workingDir
                        """, "restartPolicyRules"),
                new Marks(
                        Volume.class,
                        "ephemeral image persistentVolumeClaim",
                        """
                        azureFile cephfs cinder configMap csi downwardAPI emptyDir fc flexVolume flocker gitRepo glusterfs
                        hostPath name nfs photonPersistentDisk portworxVolume projected quobyte scaleIO secret storageos
                        vsphereVolume
                        """,
                        "awsElasticBlockStore azureDisk gcePersistentDisk iscsi rbd"),
                new Marks(VolumeMount.class, "", """
                        mountPath mountPropagation name readOnly recursiveReadOnly subPath subPathExpr
                        """, ""),
                new Marks(SecurityContext.class, "", """
                        allowPrivilegeEscalation appArmorProfile capabilities privileged procMount readOnlyRootFilesystem
                        runAsGroup runAsNonRoot runAsUser seLinuxOptions seccompProfile windowsOptions
                        """, ""),
                new Marks(PodSecurityContext.class, "", """
                        appArmorProfile fsGroup fsGroupChangePolicy runAsGroup runAsNonRoot runAsUser seLinuxChangePolicy
                        seLinuxOptions seccompProfile supplementalGroups supplementalGroupsPolicy sysctls windowsOptions
                        """, ""),
                new Marks(ResourceRequirements.class, "limits requests", "", "claims"),
                new Marks(ContainerPort.class, "containerPort hostIP hostPort protocol", "name", ""),
                new Marks(Toleration.class, "effect key operator value", "tolerationSeconds", ""),
                new Marks(TopologySpreadConstraint.class, """
                        labelSelector matchLabelKeys maxSkew minDomains nodeAffinityPolicy nodeTaintsPolicy topologyKey
                        whenUnsatisfiable
                        """, "", ""),
                new Marks(Affinity.class, "nodeAffinity podAffinity podAntiAffinity", "", ""),
                new Marks(NodeAffinity.class, TERMS, "", ""),
                new Marks(PodAffinity.class, TERMS, "", ""),
                new Marks(PodAntiAffinity.class, TERMS, "", ""),
                new Marks(NodeSelectorTerm.class, "matchExpressions matchFields", "", ""),
                new Marks(PodAffinityTerm.class, """
                        labelSelector matchLabelKeys mismatchLabelKeys namespaceSelector namespaces topologyKey
                        """, "", ""));
    }

    @ParameterizedTest
    @MethodSource("marks")
    void everyFieldOfTheClientsModelIsMarkedOnce(Marks marks) {
        Stream<String> fields = Arrays.stream(marks.type().getDeclaredFields())
                .map(field -> field.getAnnotation(JsonProperty.class))
                .filter(Objects::nonNull)
                .map(JsonProperty::value);
        String marked = String.join(" ", marks.judged(), marks.harmless(), marks.unjudgeable());

        assertThat(fields)
                .as("the fields of %s", marks.type().getSimpleName())
                .containsExactlyInAnyOrder(marked.strip().split("\\s+"));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            schedulingGroup: {podGroupName: train}                                  | its scheduling group
            workloadRef: {name: train, podGroup: workers}                           | its scheduling group
            hostNetwork: true, hostUsers: false                                     | a user namespace
            initContainers: [{restartPolicyRules: [{action: RestartAllContainers}]}] | RestartAllContainers
            containers: [{volumeMounts: [{bindMountOptions: [noexec]}]}]            | its field bindMountOptions
            containers: [{securityContext: {later: true}}]                          | its field later
            containers: [{later: 1}]                                                | its field later
            volumes: [{later: {path: x}}]                                           | its field later
            later: x                                                                | its field later
            tolerations: [{key: kubelet, operator: SemverGt, value: 1.2.3}]         | one of its tolerations
            tolerations: [{later: x}]                                               | its field later
            topologySpreadConstraints: [{later: x}]                                 | its field later
            affinity: {podAntiAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{later: x}]}} | its field later
            affinity: {nodeAffinity: {preferredDuringSchedulingIgnoredDuringExecution: [{preference: {matchExpressions: [{key: a, operator: SemverGt}]}}]}} | one of its node terms
            """)
    void whatCannotBeJudgedGetsAReasonAndNoNodes(String spec, String words) {
        scene.nodes(0);

        Ranking ranking = scene.rank(pod("{" + spec + "}"));

        assertThat(ranking.outcome()).isEqualTo(Ranking.Outcome.CANNOT_JUDGE);
        assertThat(ranking.reason()).contains(words);
    }

    @Test
    void whatIsEmptyOrKnownToBeHarmlessStopsNoHint() {
        scene.nodes(0);

        assertThat(scene.ranked(pod("""
                        {later: null, list: [], map: {}, evictionResponders: [{name: a}], hostUsers: false,
                         containers: [{restartPolicyRules: [{action: Restart}]}]}
                        """))).containsExactly("n0");
    }
}
